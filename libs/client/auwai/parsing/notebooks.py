"""A Jupyter notebook as the text of its cells, so that running it again changes no chunk."""

import json


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def cell_sources(text: str) -> str:
    """In the percent format that editors use. Raises `ValueError` for anything but a notebook."""
    try:
        notebook = json.loads(text)
        about = notebook.get("metadata", {})
        language = about.get("kernelspec", {}).get("language")
        language = language or about.get("language_info", {}).get("name") or "python"
        lines = [f"# Notebook in {language.lower()}"]
        for cell in notebook["cells"]:
            is_code = cell["cell_type"] == "code"
            lines += ["", "# %%" if is_code else f"# %% [{cell['cell_type']}]"]
            lines += cell_lines("".join(cell["source"]), is_code=is_code)
    except (AttributeError, KeyError, TypeError, RecursionError) as error:
        raise ValueError("not a notebook") from error
    return "\n".join(lines).encode(errors="replace").decode()  # JSON may hold lone surrogates


def cell_lines(source: str, *, is_code: bool) -> list[str]:
    lines = source.replace("\r\n", "\n").split("\n")
    return lines if is_code else [f"# {line.partition(';base64,')[0]}".rstrip() for line in lines]
