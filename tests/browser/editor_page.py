"""Drives the editor with the mouse and the keyboard, as a person does."""

from playwright.sync_api import expect

CHARACTER_BOX = """index => {
    const walker = document.createTreeWalker(document.querySelector('.text'), NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        let units = 0;
        for (const character of walker.currentNode.data) {
            if (index-- === 0) {
                const range = document.createRange();
                range.setStart(walker.currentNode, units);
                range.setEnd(walker.currentNode, units + character.length);
                return range.getBoundingClientRect().toJSON();
            }
            units += character.length;
        }
    }
}"""


class EditorPage:
    def __init__(self, page):
        self.page = page
        self.text = page.locator(".text").text_content()

    def drag(self, start, end):
        first, last = (self.page.evaluate(CHARACTER_BOX, index) for index in (start, end - 1))
        self.page.mouse.move(first["left"] + 1, first["top"] + first["height"] / 2)
        self.page.mouse.down()
        self.page.mouse.move(last["right"] - 1, last["top"] + last["height"] / 2, steps=3)
        self.page.mouse.up()

    def select(self, words):
        self.drag(self.text.index(words), self.text.index(words) + len(words))

    def label(self, words, key):
        self.select(words)
        self.page.keyboard.press(key)

    def click(self, words, shift=False):
        box = self.page.evaluate(CHARACTER_BOX, self.text.index(words))
        if shift:
            self.page.keyboard.down("Shift")
        self.page.mouse.click(box["left"] + box["width"] / 2, box["top"] + box["height"] / 2)
        self.page.keyboard.up("Shift")

    def choose(self, name):
        self.page.locator(".choices").get_by_role("button", name=name, exact=True).click()

    def expect_status(self, status):
        expect(self.page.locator(".save-status")).to_have_attribute("data-status", status)

    def stored(self):
        """The work as the server has it, once all is saved."""
        self.expect_status("saved")
        return self.page.request.get(self.page.url.replace("/projects/", "/api/projects/")).json()["work"]

    def stored_spans(self):
        return {(i["type"], i["start"], i["end"]) for i in (self.stored() or {"items": []})["items"] if "start" in i}

    def stored_links(self):
        items = {item["id"]: item for item in self.stored()["items"]}
        words = {id: self.text[item["start"] : item["end"]] for id, item in items.items() if "start" in item}
        return {(words[i["source"]], i["type"], words[i["target"]]) for i in items.values() if "source" in i}

    def finish(self):
        """Presses again for as long as the editor has unseen suggestions to point out."""
        url = self.page.url
        button = self.page.locator(".header .primary")
        while self.page.url == url:
            button.click()
            self.page.wait_for_function(
                "url => location.href !== url || !document.querySelector('.header .primary').disabled", arg=url
            )
