"""The stated limits on input. Each is well above real use; past one, the input is refused."""

MAX_FILE_BYTES = 100 * 2**20
MAX_MEDIA_BYTES = 100 * 2**20
# An Anki package may expand to this, plus this ratio times its own size.
MAX_PACKAGE_BYTES = 200 * 2**20
MAX_PACKAGE_EXPANSION_RATIO = 20
MAX_FILE_CARDS = 200_000
MAX_YAML_DEPTH = 20
MAX_YAML_VALUES = 3_000_000
MAX_ALIASED_CHARACTERS = 20_000_000
MAX_FIELD_CHARACTERS = 200_000  # with its macros expanded
FIELD_TOO_LONG_MESSAGE = f"a field may have {MAX_FIELD_CHARACTERS:,} characters. Split this card"
MAX_LIST_ITEMS = 500  # of `tags`, `given`, `verify` or `where`, or keys of one card
MAX_RELATIONS = 500  # signs such as `=` on one card
MAX_FORMULA_CHARACTERS = 20_000
MAX_FORMULA_DEPTH = 60
MAX_MACRO_EXPANSIONS = 1_000
# Of `vary`: the attempts to satisfy `where`, one name's entries, and the digits of a range's ends.
MAX_DRAWS = 10_000
MAX_DRAWN_ENTRIES = 100
MAX_RANGE_DIGITS = 15
# A card's plots, and what each may hold.
MAX_PLOTS = 4
MAX_PLOT_CURVES = 12
MAX_PLOT_CLASSES = 6
MAX_PLOT_POINTS = 500
MAX_PLOT_LABELS = 30
MAX_PLOT_LABEL_CHARACTERS = 120
# The evaluator's steps for one point. A curve in two variables has many more points than a graph.
MAX_GRAPH_POINT_STEPS = 20_000
MAX_CURVE_POINT_STEPS = 1_000
# Anki's own limits.
MAX_CLOZE_DEPTH = 10
MAX_CLOZE_NUMBER = 500
