"""Saves one simulated colour picture as the kinds of JPEG that cameras and editors write. Needs Pillow."""

from pathlib import Path

from PIL import Image

folder = Path(__file__).parent.parent / "test/fixtures/images"
picture = Image.new("RGB", (24, 16))
picture.putdata([(10 * x, 15 * y, 200 - 4 * x - 5 * y) for y in range(16) for x in range(24)])

picture.save(folder / "simulated-baseline.jpg", quality=95, optimize=True)
picture.save(folder / "simulated-progressive.jpg", quality=95, progressive=True)
picture.convert("L").save(folder / "simulated-grey.jpg", quality=95, optimize=True)
picture.convert("CMYK").save(folder / "simulated-cmyk.jpg", quality=95, optimize=True)

# For each Exif orientation, how the upright picture is stored.
stored = {2: Image.FLIP_LEFT_RIGHT, 3: Image.ROTATE_180, 4: Image.FLIP_TOP_BOTTOM, 5: Image.TRANSPOSE}
stored |= {6: Image.ROTATE_90, 7: Image.TRANSVERSE, 8: Image.ROTATE_270}
for orientation, turn in stored.items():
    exif = Image.Exif()
    exif[0x0112] = orientation
    picture.transpose(turn).save(folder / f"simulated-exif-{orientation}.jpg", quality=95, optimize=True, exif=exif)
