"""The font of formulas. Without one that has a MATH table, a root sign covers only part of a fraction."""

from base64 import b64encode
from importlib.resources import files


def font_face() -> str:
    """CSS that holds the font itself."""
    data = b64encode(files(__name__).joinpath("math.woff2").read_bytes()).decode()
    return (
        "/* A subset of STIX Two Math, copyright 2001-2021 The STIX Fonts Project Authors,"
        " under the SIL Open Font License 1.1. */"
        f'@font-face {{ font-family: "sdkl math"; src: url(data:font/woff2;base64,{data}); }}'
    )
