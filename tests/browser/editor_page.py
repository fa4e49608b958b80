"""Drives the editor with the mouse and the keyboard, as a person does."""

from playwright.sync_api import expect

TIME, LOCATION, PARTICIPANT, EMERGENCY, STATE_CHANGE = "q", "w", "e", "1", "2"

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

    def press_on(self, words, key):
        """Points at the words, with no click."""
        box = self.page.evaluate(CHARACTER_BOX, self.text.index(words))
        self.page.mouse.move(box["left"] + 20, box["top"] + 20)
        self.page.mouse.move(box["left"] + box["width"] / 2, box["top"] + box["height"] / 2)
        expect(self.page.locator(".text .piece [data-in-hand]").first).to_be_visible()
        self.page.keyboard.press(key)

    def tag(self, words):
        return self.page.locator(".span", has_text=words).first.locator(".tag")

    def cell(self, row, role):
        return self.page.locator(".events tbody tr").nth(row).locator(f"[data-cell={role}]")

    def bring(self, handle, destination, choosing=None, holding=None):
        handle.hover()
        self.page.mouse.down()
        box = destination.bounding_box()
        self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
        if choosing:
            self.page.locator(".drop-menu").get_by_text(choosing, exact=True).hover()
        if holding:
            self.page.keyboard.down(holding)
        self.page.mouse.up()
        self.page.keyboard.up(holding or "Shift")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def open_view(self, name):
        self.page.locator(".view-tabs").get_by_role("button", name=name).click()

    def shown_links(self):
        return {
            (chip.get_attribute("data-type"), chip.text_content().split()[-1])
            for chip in self.page.locator(".events .chip[data-target]").all()
        }

    def choose(self, name):
        self.page.locator(".palette .choices").get_by_role("button", name=name, exact=True).click()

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
