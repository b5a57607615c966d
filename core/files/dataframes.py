"""R's .rds and .rda files, and Parquet, through the libraries of the extra "formats"."""

import re
from typing import Any

from marginlab.files import limits, optional
from marginlab.files.content import Content, Format
from marginlab.files.isolated import read_isolated
from marginlab.files.objects import variables_in
from marginlab.files.table import Table
from marginlab.files.variables import table_of_variables

_R_START = re.compile(rb"RD[XAB][23]\r?\n|X\n\0\0|A\r?\n[23](\r?\n\d{6}){2}\r?\n")


def _read_r(content: Content) -> Table:
    optional.require("an R file", "rdata")
    return read_isolated(load_r, content, "R file")


def load_r(content: Content) -> Table:
    import pandas as pd
    from rdata import conversion, parser

    def dates(unit: str) -> Any:
        return lambda numbers, _: pd.to_datetime(pd.Series(numbers).astype(float), unit=unit).array

    constructors = {**conversion.DEFAULT_CLASS_MAP, "Date": dates("D"), "POSIXct": dates("s")}
    loaded = conversion.convert(parser.parse_data(content.data), constructors)
    is_workspace = content.data.startswith(b"RD")  # an .rds holds one object, with no name
    return table_of_variables(variables_in(loaded if is_workspace else {"": loaded}), content)


def _is_parquet(content: Content) -> bool:
    return content.data.startswith(b"PAR1\x15") or content.data[:4] == content.data[-4:] == b"PAR1"


def _read_parquet(content: Content) -> Table:
    optional.require("a Parquet file", "pyarrow", "pandas")
    return read_isolated(load_parquet, content, "Parquet file")


def load_parquet(content: Content) -> Table:
    from pyarrow import BufferReader, parquet

    file = parquet.ParquetFile(BufferReader(content.data))
    limits.check_extent(file.metadata.num_rows, file.metadata.num_columns)
    frame = file.read(use_threads=False).to_pandas(use_threads=False)
    return table_of_variables(variables_in({"": frame}), content)


R = Format("R", (".rds", ".rda", ".RData"), lambda c: bool(_R_START.match(c.data)), _read_r)
PARQUET = Format("Parquet", (".parquet",), _is_parquet, _read_parquet)
