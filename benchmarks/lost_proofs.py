"""List the cases that the last release settled and this checkout does not settle alike."""

import json
import sys

from benchmarks.runs import CASE_FILES, ROOT, our_verdicts, read_cases

RELEASED = ROOT / "tests" / "released" / "stored" / "verdicts.json"


def main() -> int:
    released, lost, settled = json.loads(RELEASED.read_text(encoding="utf-8")), 0, 0
    for path in CASE_FILES:
        before = {name: verdict for verdict, names in released[path.name].items() for name in names}
        cases = [case for case in read_cases(path) if case["id"] in before]
        settled += len(cases)
        for case, verdict in zip(cases, our_verdicts(cases), strict=True):
            if verdict != before[case["id"]]:
                lost += 1
                print(f"{path.name}: {case['id']} was {before[case['id']]}, and is {verdict}")
    print(f"{lost} lost, of {settled} that were settled")
    return 1 if lost else 0


if __name__ == "__main__":
    sys.exit(main())
