"""Remakes docs/view.png. It needs Pillow, and `chromium` and `chromedriver` on PATH."""

import sys
import tempfile
from base64 import b64decode
from contextlib import chdir
from io import BytesIO
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).parents[1]
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]


def main() -> None:
    import browser

    from gisel import cli

    with tempfile.TemporaryDirectory() as scratch, chdir(ROOT), browser.running(Path(scratch, "profile")) as page:
        written = Path(scratch, "scale.html")
        if cli.main(["view", "examples/scale.mir", "-o", str(written)]):
            sys.exit(1)
        page.open(written.as_uri(), width=1600, height=780)
        page.click("#collapse")
        page.click(".heading", "instruction-select")
        page.click("[aria-label=instruction-select] .instruction", "LDA")
        page.evaluate("document.activeElement.blur()")
        shot = Image.open(BytesIO(b64decode(page.devtools("Page.captureScreenshot")["data"])))
    # A palette makes the file a third of the size.
    shot.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(ROOT / "docs" / "view.png", optimize=True)


if __name__ == "__main__":
    main()
