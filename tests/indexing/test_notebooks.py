import base64
import json

import pytest

IMAGE = base64.b64encode(b"pixels " * 9000).decode()


def notebook(run=1, outputs=(), source="def churn_rate(users):\n    return 0.5"):
    cells = [
        {"cell_type": "markdown", "source": f"Why they leave\n![](data:image/png;base64,{IMAGE})"},
        {
            "cell_type": "code",
            "id": f"cell-{run}",
            "execution_count": run,
            "source": source.splitlines(keepends=True),
            "outputs": list(outputs),
        },
    ]
    return json.dumps({"cells": cells, "metadata": {"language_info": {"version": str(run)}}})


def test_the_source_is_searchable_and_outputs_and_images_are_not(new_checkout):
    outputs = [{"data": {"image/png": IMAGE, "text/plain": "histogram"}}]
    checkout = new_checkout(files={"churn.ipynb": notebook(outputs=outputs)})
    (found,) = checkout.json("search", "churn_rate")["results"]
    read = checkout.json("read", f"churn.ipynb:{found['line']}")["chunks"]
    assert [chunk["text"] for chunk in read] == ["def churn_rate(users):\n"]
    assert checkout.json("search", "why they leave")["results"]
    assert checkout.json("search", "histogram", IMAGE[:28])["results"] == []
    assert IMAGE[:28] not in checkout.run("read", "churn.ipynb").stdout


def test_running_a_notebook_again_changes_no_id_and_editing_it_does(new_checkout):
    checkout = new_checkout(files={"churn.ipynb": notebook()})
    before = checkout.chunk_ids()
    checkout.write("churn.ipynb", notebook(2, [{"data": {"image/png": "A" * 9_000_000}}]))
    assert checkout.chunk_ids() == before
    checkout.write("churn.ipynb", notebook(source="rate = 1"))
    assert checkout.chunk_ids() not in ([], before)


@pytest.mark.parametrize(
    "text",
    [
        "<<<<<<< HEAD\n" + notebook(),
        "[]",
        '{"worksheets": []}',
        '{"cells": [{"cell_type": "code", "source": [1]}]}',
        '{"cells": [], "metadata": {"kernelspec": {"language": 3}}}',
        "[" * 100_000,
    ],
    ids=["conflict", "list", "no cells", "odd source", "odd language", "deep"],
)
def test_a_bad_notebook_is_skipped_with_its_reason(new_checkout, text):
    checkout = new_checkout(files={"a.ipynb": text}, git=False)
    assert checkout.json("index")["skipped"] == [{"path": "a.ipynb", "reason": "bad_notebook"}]
