from lrweb.markup import join, tag


def test_text_is_escaped_in_content_and_in_attributes():
    assert tag("td", "<b>", title='"><b>') == '<td title="&#34;&gt;&lt;b&gt;">&lt;b&gt;</td>'


def test_nested_elements_are_escaped_once():
    assert join([tag("i", c) for c in "&<"], None, ">") == "<i>&amp;</i><i>&lt;</i>&gt;"


def test_attributes_are_bare_when_true_and_absent_when_false():
    box = tag("input", checked=True, disabled=False, data_key=0, class_="a")
    assert box == '<input checked data-key="0" class="a">'
