from pathlib import Path

import pytest

TABLE = "Front,Back\n½ × 2,agüa ñ\n"
EXPECTED = [("½ × 2", "agüa ñ")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("options", [[], ["--encoding", "cp1252"]])
def test_a_bom_selects_the_encoding(import_source, encoding, options):
    assert (
        import_source(f"\ufeff{TABLE}".encode(encoding), *options, name="a.csv").texts == EXPECTED
    )


@pytest.mark.parametrize("encoding", ["cp1252", "cp850", "utf-16-le"])
def test_other_encodings_require_the_option(import_source, encoding):
    result = import_source(TABLE.encode(encoding), name="a.csv")
    assert (result.code, result.texts) == (2, [])
    assert "a.csv:2: byte 0x" in result.output
    assert "--encoding" in result.output
    assert (
        import_source(TABLE.encode(encoding), "--encoding", encoding, name="a.csv").texts
        == EXPECTED
    )


def test_ascii_in_utf_16_without_a_bom_is_an_error(import_source):
    assert "a.csv:1: found a NUL" in import_source("a,b\n".encode("utf-16-le"), name="a.csv").output


def test_an_unknown_encoding_is_an_error(import_source):
    assert "`nope` is not a text encoding" in import_source(TABLE, "--encoding", "nope").output


def test_other_files_of_a_directory_are_imported(project):
    project.write(TABLE.encode("cp1252"), "source/a.csv")
    project.write(TABLE, "source/b.csv")
    result = project.run("import", "source")
    assert result.exit_code == 2
    assert "a.csv:2: skipped: byte 0xbd" in result.output
    assert "Imported 1 new card" in result.output


def test_an_embedded_note_is_decoded_strictly(project, import_source):
    project.write(b"\xbd", "source/half.md")
    assert import_source("Q: q\nA: ![[half]]\n").texts == [("q", "(missing: `half`)")]


@pytest.mark.parametrize("encoding", ["nope", "rot13"])
def test_an_unknown_encoding_is_an_error_despite_a_bom(import_source, encoding):
    result = import_source(b"\xef\xbb\xbfa,b\n", "--encoding", encoding, name="a.csv")
    assert (result.code, result.notes, "not a text encoding" in result.output) == (2, [], True)


def test_macros_are_decoded_strictly(project, import_source):
    project.write(b"\\half \xbd", "source/macros.tex")
    assert "macros.tex:1: byte 0xbd" in import_source("Q: q\nA: $\\half$\n").output


def test_an_invalid_ledger_is_an_error_and_stays_unchanged(import_source):
    import_source("Q: q\nA: a\n")
    (ledger,) = Path().rglob("flashgen.imported")
    data = ledger.read_bytes().replace(b"\nq", b"\n\xffq")
    ledger.write_bytes(data)
    assert (
        "flashgen.imported:2: the byte 0xff is not valid UTF-8"
        in import_source("Q: r\nA: b\n").output
    )
    assert ledger.read_bytes() == data
