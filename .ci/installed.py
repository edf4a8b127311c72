"""Use an installed phanloai, outside the checkout, on each job that needs a packaged file."""

import shutil
import subprocess
import sys
import threading
import urllib.request
from pathlib import Path

import phanloai
from phanloai.crawl.config import read_feed_list
from phanloai.nightly.digest import write_digest
from phanloai.resources import resource
from phanloai.store.archive import open_archive
from phanloai.web.server import Server


def command(*arguments):
    program = Path(sys.executable).with_name("phanloai")
    return subprocess.run([program, *arguments], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


assert Path(phanloai.__file__).is_relative_to(sys.prefix)
assert resource("stopwords/vi.txt").is_relative_to(sys.prefix)
assert len(read_feed_list().feeds) > 10  # read, and never fetched

folder = shutil.copytree(resource("corpus/sample"), "bài viết của tôi", copy_function=shutil.copyfile)
assert command("classify", folder).count("Thể thao") >= 6
command("train", folder, "-o", "mô hình")
assert '"accuracy"' in command("evaluate", folder, "--model", "mô hình", "--format", "json")
command("compare", folder, "--classifier", "multinomial-nb", "-o", "so sánh")
assert "multinomial-nb" in Path("so sánh/report.html").read_text("utf-8")

server = Server("kho.db", port=0)
threading.Thread(target=server.run, daemon=True).start()
fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
assert b"<html" in fetch(server.url).read()
assert fetch(server.url + "static/style.css").status == 200
with open_archive("kho.db") as database:
    write_digest(database, Path("bản tin"), phanloai.load().registry())
assert "<html" in Path("bản tin/index.html").read_text("utf-8")
print("The installed package works.")
