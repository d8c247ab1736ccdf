r"""A template's variants: concrete notes, with each `\val` and `\when` substituted."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from flashgen.model.note import Note
from flashgen.templates.detection import is_template as is_template
from flashgen.templates.errors import VaryError as VaryError

if TYPE_CHECKING:
    from flashgen.templates.renderer import TemplateRenderer

# Each count is a prefix of the same seeded sequence, so every exported variant is checked.
EXPORTED_VARIANT_COUNT = 20
CHECKED_VARIANT_COUNT = 40
_QUIZ_VARIANT_COUNT = 200


def build_variant(note: Note, index: int) -> Note:
    """Return variant `index`, which wraps around at the end of the sequence. Raise VaryError."""
    if not is_template(note):
        return note
    renderer, index = _create_renderer(note), index % _QUIZ_VARIANT_COUNT
    draws = list(islice(renderer.generator.iterate_draws(), index + 1))
    return renderer.render_note(draws[index % len(draws)])


def build_exported_variants(note: Note) -> list[Note]:
    """Return the distinct variants to export, or [] if the template has an error."""
    if not is_template(note):
        return [note]
    try:
        renderer = _create_renderer(note)
        draws = islice(renderer.generator.iterate_draws(), EXPORTED_VARIANT_COUNT)
        return list(map(renderer.render_note, draws))
    except VaryError:
        return []


def build_checked_variants(note: Note) -> Iterator[Note]:
    """Return the first variants, then those at the boundaries of the ranges, without repeats."""
    renderer = _create_renderer(note)
    draws = list(islice(renderer.generator.iterate_draws(), CHECKED_VARIANT_COUNT))
    draws += renderer.generator.iterate_boundary_draws()
    return map(renderer.render_note, {draw.key: draw for draw in draws}.values())


def _create_renderer(note: Note) -> "TemplateRenderer":
    """The algebra package is slow to import, and a fully cached build does not need it."""
    from flashgen.templates.renderer import TemplateRenderer

    return TemplateRenderer(note)
