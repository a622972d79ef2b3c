import pytest


@pytest.fixture
def visit(browser, tmp_path):
    """Opens HTML as a file. The test fails if the page complains, or asks for anything else."""
    context = browser.new_context(offline=True)
    file, trouble = tmp_path / "page.html", []

    def open_page(html, width=1280):
        file.write_text(html, "ascii")
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda complaint: trouble.append(complaint))
        page.on("request", lambda asked: asked.url == file.as_uri() or trouble.append(asked))
        page.goto(file.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        return page

    yield open_page
    context.close()
    assert not trouble
