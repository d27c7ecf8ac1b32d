import os
import subprocess
import sys


def test_a_pipe_gets_utf_8_whatever_the_code_page(scout):
    scout.dossier()
    scout.scan("acme 数据库")
    line = [sys.executable, "-m", "scout_core", "-C", scout.root, "why", "1"]
    printed = subprocess.check_output(line, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "数据库" in printed.decode()
