"""Tasks of statistics: data sets, confidence intervals and hypothesis tests."""
