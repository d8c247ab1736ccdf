"""The JSON Schema of a YAML card file, generated from the parser's key tables."""

from flashgen.core.diagnostic import IGNORABLE_RULES
from flashgen.model.data_values import BOOLEAN_WORDS, MACRO_NAME_PATTERN
from flashgen.model.keys import CARD_KEYS, FILE_KEYS, Key
from flashgen.plots.data_forms import KEY_SPELLINGS as PLOT_SPELLINGS

Schema = dict[str, object]

_PLOT_DESCRIPTIONS = {
    "side": "The side that shows the plot. By default the answer.",
    "x": "The horizontal range, as in `-6 to 6`.",
    "y": "The vertical range, as in `0 to 1`.",
    "axes": "The variables or titles of the two axes.",
    "functions": "Formulas to graph.",
    "curves": "Formulas or equations to draw.",
    "points": "Points, or named classes of them.",
    "arrows": "Vectors to draw as arrows.",
    "labels": "Text at coordinates, as in `centre: (1, 2)`.",
}


def build_schema() -> Schema:
    plot_keys = {
        spelling: Key("side" if name == "side" else "any", _PLOT_DESCRIPTIONS[name])
        for spelling, name in PLOT_SPELLINGS.items()
    }
    flags = (form for word in BOOLEAN_WORDS for form in (word, word.title(), word.upper()))
    definitions = {
        "any": {},
        "text": {"type": ["string", "number", "boolean", "null"]},
        "texts": _allow_list(_refer_to("text")),
        "flag": {"type": ["boolean", "string", "null"], "pattern": f"^({'|'.join(flags)})$"},
        "file": _build_object("object", FILE_KEYS),
        "cards": {"type": ["array", "null"], "items": _refer_to("card")},
        "card": _build_object(["object", "null"], CARD_KEYS),
        "vary": {"type": ["object", "array", "null"]},
        "side": {"enum": ["question", "answer", "front", "back"]},
        "plot": _build_object("object", plot_keys),
        "plots": _allow_list({"anyOf": [_refer_to("texts"), _refer_to("plot")]}),
        "definitions": _allow_list(
            {"type": ["object", "null"], "additionalProperties": _refer_to("texts")}
        ),
        "macros": _allow_list(
            {
                "type": ["object", "null"],
                "propertyNames": {"pattern": f"^{MACRO_NAME_PATTERN}$"},
                "additionalProperties": _refer_to("text"),
            }
        ),
        "ignores": _allow_list(
            {
                "type": ["object", "string"],
                "properties": {name: {"type": "string"} for name in IGNORABLE_RULES},
                "additionalProperties": False,
            }
        ),
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "flashgen card file",
        "anyOf": [_refer_to("file"), _refer_to("cards")],
        "definitions": definitions,
    }


def _refer_to(definition: str) -> Schema:
    return {"$ref": f"#/definitions/{definition}"}


def _allow_list(item: Schema) -> Schema:
    return {"anyOf": [item, {"type": "array", "items": item}]}


def _build_object(json_type: str | list[str], keys: dict[str, Key]) -> Schema:
    properties = {
        spelling: {"description": key.description, "allOf": [_refer_to(key.shape)]}
        for name, key in keys.items()
        for spelling in (name, *key.aliases)
    }
    any_case = {"description": "Keys may be in any letter case. `flashgen check` checks these."}
    return {
        "type": json_type,
        "properties": properties,
        "patternProperties": {"[A-Z]": any_case},
        "additionalProperties": False,
    }
