"""Changing traces on disk, with the chain worked out here from the documented format."""

import gzip
import hashlib
import json


def lines_of(path):
    return gzip.decompress(path.read_bytes()).splitlines(keepends=True)


def write_lines(path, lines):
    path.write_bytes(gzip.compress(b"".join(lines), 1))
    return path


def records_of(path):
    return [{k: v for k, v in json.loads(line).items() if k != "hash"} for line in lines_of(path)]


def write_chained(path, records):
    lines, previous = [], b""
    for record in records:
        body = json.dumps(record, separators=(",", ":")).encode()[1:] + b"\n"
        previous = hashlib.sha256(previous + body).hexdigest().encode()
        lines.append(b'{"hash":"' + previous + b'",' + body)
    return write_lines(path, lines)
