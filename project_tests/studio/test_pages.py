from playwright.sync_api import expect


def test_views_have_addresses(page, accessible):
    page.goto("/")
    page.get_by_role("link", name="Runs").click()
    page.reload()
    expect(page.get_by_role("heading", name="Runs")).to_be_visible()
    accessible()
