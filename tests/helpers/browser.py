"""What a user does on the workbench's page."""


def click(page, site):
    page.locator(f'.site[data-name="{site}"]').first.click(force=True)


def choose_file(page, text):
    page.set_input_files("#file", {"name": "any.txt", "mimeType": "text/plain", "buffer": text.encode()})
