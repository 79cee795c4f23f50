"""Real browsers, with a report opened as a file. The benchmark of the page uses them too."""

import itertools
import shutil
import time

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

PROGRAMS = {"chromium": ("chromium", "chromedriver"), "firefox": ("firefox-esr", "geckodriver")}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# Whether every corner of an element can be seen, and is not clipped, covered or scrolled away.
IS_IN_VIEW = """
    const node = arguments[0], { left, right, top, bottom } = node.getBoundingClientRect();
    return [left + 2, right - 2].every((x) => [top + 4, bottom - 4].every((y) =>
        node.contains(document.elementFromPoint(x, y))));
"""
PASTE_TARGET = """
    const box = document.createElement("textarea");
    box.onpaste = (event) => { window.pasted = event.clipboardData.getData("text/plain"); box.remove(); };
    (document.querySelector("dialog") ?? document.body).append(box);
    window.pasted = null;
    box.focus();
"""


def start(name):
    """Both programs are named, so Selenium never tries to download one."""
    program, driver = map(shutil.which, PROGRAMS[name])
    if name == "chromium":
        options, service = webdriver.ChromeOptions(), webdriver.ChromeService(driver)
        options.arguments.extend(
            ["--headless=new", "--no-sandbox", "--disable-dev-shm-usage", *QUIET]
        )
    else:
        options, service = webdriver.FirefoxOptions(), webdriver.FirefoxService(driver)
        options.add_argument("-headless")
    options.binary_location, options.enable_bidi = program, True
    return (webdriver.Chrome if name == "chromium" else webdriver.Firefox)(options, service)


class Page:
    def __init__(self, driver):
        self.driver, self.errors = driver, []
        self._size, self._visits = None, itertools.count()
        driver.script.add_javascript_error_handler(lambda error: self.errors.append(error.text))

    def open(self, path, fragment="", width=1280, height=800):
        if (size := {"width": width, "height": height}) != self._size:
            self.driver.browsing_context.set_viewport(self.driver.current_window_handle, size)
            self._size = size
        # With a new query the page loads afresh, also where only the fragment differs.
        self.driver.get(f"{path.as_uri()}?{next(self._visits)}{fragment}")
        self.one("main")
        return self

    def until(self, condition, what="it"):
        deadline = time.monotonic() + 20
        while True:
            try:
                if value := condition():
                    return value
            except StaleElementReferenceException:
                pass
            assert time.monotonic() < deadline, (
                f"{what() if callable(what) else what} {self.errors}"
            )
            time.sleep(0.02)

    def script(self, text, *arguments):
        return self.driver.execute_script(text, *arguments)

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.script(
            "return [...document.querySelectorAll(arguments[0])].map((one) => one.textContent)",
            selector,
        )

    def one(self, selector, text=""):
        """Wait for an element that holds this text."""
        find = "return [...document.querySelectorAll(arguments[0])].find((one) => one.textContent.includes(arguments[1]))"
        return self.until(
            lambda: self.script(find, selector, text),
            lambda: f"no {selector} has {text!r}, only {self.texts(selector)[:10]}",
        )

    def shows(self, selector, texts):
        self.until(
            lambda: self.texts(selector) == texts,
            lambda: f"{selector} has {self.texts(selector)[:20]}, not {texts}",
        )

    def click(self, selector, text=""):
        self.until(lambda: self.one(selector, text).click() is None)

    def press(self, *keys, holding=None):
        chain = ActionChains(self.driver, duration=0)
        chain = chain.key_down(holding) if holding else chain
        chain.send_keys(*keys)
        (chain.key_up(holding) if holding else chain).perform()

    def sees(self, selector, text=""):
        self.until(
            lambda: self.script(IS_IN_VIEW, self.one(selector, text)),
            f"{selector} with {text!r} is out of sight",
        )

    def copied(self, title):
        """Press the copy button of a text, and paste."""
        self.click(f"[aria-label='{title}'] button", "Copy")
        self.one(f"[aria-label='{title}'] button", "Copied")
        self.script(PASTE_TARGET)
        self.press("v", holding=Keys.CONTROL)
        return self.until(lambda: self.script("return window.pasted"), "nothing was pasted")

    @property
    def focused(self):
        return self.script("return document.activeElement.textContent")
