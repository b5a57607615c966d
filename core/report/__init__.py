"""An analysis as text, JSON, a table or a script."""

from marginlab.report.data import point_table, results, results_json
from marginlab.report.script import python_script
from marginlab.report.text import results_text

__all__ = ["point_table", "python_script", "results", "results_json", "results_text"]
