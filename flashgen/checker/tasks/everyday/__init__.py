"""Tasks about percentages, money, rates and proportions."""
