"""The main table of a comparison, for LaTeX."""

import re

from phanloai.evaluation.grid import describe
from phanloai.evaluation.results import Comparison, Row
from phanloai.evaluation.wording import method, p_value
from phanloai.output.language import Wording
from phanloai.strings import tidy

_PACKAGES = r"""% Use it with \input{results}. In the preamble: \usepackage{booktabs,longtable}
% For Vietnamese letters, also \usepackage[T5]{fontenc} with pdfLaTeX, or \usepackage{fontspec} with XeLaTeX."""
_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", '"': "''", "`": r"\textasciigrave{}", "±": r"$\pm$"}
)


def escape(text: str) -> str:
    """Text that LaTeX prints as it is."""
    return re.sub("-(?=-)", "-{}", tidy(text).translate(_ESCAPES))


def latex_table(comparison: Comparison, wording: Wording) -> str:
    """A row per setting, best first. It may run over several pages."""
    say, best = wording.say, comparison.best.row
    shared = describe(best, comparison.shared_axes, wording)
    caption = [
        method(comparison, wording),
        say(f"Thiết lập chung: {shared}.", f"Shared settings: {shared}.") if shared else "",
        say(
            "p: kiểm định cặp về macro F1 so với dòng in đậm, đã hiệu chỉnh Holm.",
            "p: paired test of macro F1 against the row in bold, with Holm's correction.",
        ),
    ]
    headings = [say("Thiết lập", "Setting"), say("Đặc trưng", "Features"), "Macro F1 (%)"]
    headings += [say("Độ chính xác (%)", "Accuracy (%)"), "p"]
    head = [r"\toprule", " & ".join(map(escape, headings)) + r" \\", r"\midrule"]
    lines = [
        _PACKAGES,
        r"\begingroup\footnotesize\setlength{\tabcolsep}{4pt}\setlength{\LTcapwidth}{\linewidth}",
        r"\begin{longtable}{@{}p{\dimexpr\linewidth-26em}rrrr@{}}",
        rf"\caption[{say('So sánh các thiết lập', 'Settings compared')}]{{{escape(' '.join(caption))}}}",
        r"\label{tab:comparison} \\",
        *(*head, r"\endfirsthead", *head, r"\endhead", r"\bottomrule", r"\endfoot"),
        *(_line(comparison, row, wording) for row in comparison.ranked),
        r"\end{longtable}",
        r"\endgroup",
    ]
    return "\n".join(lines) + "\n"


def _line(comparison: Comparison, row: Row, wording: Wording) -> str:
    scores = [
        " ± ".join(wording.percent(share) for share in (row[measure], row[f"{measure}_sd"]) if share is not None)
        for measure in ("macro_f1", "accuracy")
    ]
    kept = "–" if row["features_kept"] is None else wording.number(row["features_kept"])
    cells = list(map(escape, [comparison.name(row, wording), kept, *scores, p_value(row["p_holm"], wording)]))
    if row == comparison.best.row:
        cells = [rf"\textbf{{{cell}}}" for cell in cells[:-1]] + ["–"]
    return r"\raggedright{}" + " & ".join(cells).replace("–", "--") + r" \\"
