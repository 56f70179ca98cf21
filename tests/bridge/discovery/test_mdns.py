import pytest
from hypothesis import given
from hypothesis import strategies as st
from zeroconf import DNSIncoming, DNSOutgoing, ServiceInfo

from phonedock_bridge.discovery.mdns import SERVICE, Records


def service(address="10.0.0.2", properties=None):
    about = {"port": 8080, "properties": properties or {}, "parsed_addresses": [address]}
    return ServiceInfo(SERVICE, f"droid-mcp-Pixel.{SERVICE}", server="pixel.local.", **about)


def answer(*records):
    packet = DNSOutgoing(0x8400)
    for record in records:
        packet.add_answer_at_time(record, 0)
    return packet.packets()[0]


def whole(info):
    return answer(info.dns_pointer(), info.dns_service(), info.dns_text(), *info.dns_addresses())


def urls(*packets):
    leads = []
    records = Records(leads.append)
    for packet, sender in packets:
        records.hear(packet, sender)
    assert records.questions(None)
    return [lead.url for lead in leads]


@pytest.mark.parametrize(
    ("properties", "url"),
    [
        ({}, "http://10.0.0.2:8080/mcp"),
        ({"tls": "true", "path": "api/mcp"}, "https://10.0.0.2:8080/api/mcp"),
        ({"mcp_path": "/x y"}, "http://10.0.0.2:8080/x%20y"),
        ({"path": "@10.0.0.9/"}, "http://10.0.0.2:8080/@10.0.0.9/"),
    ],
)
def test_the_url_is_at_the_sender(properties, url):
    assert urls(*[(whole(service(properties=properties)), "10.0.0.2")] * 2) == [url]


def test_an_answer_for_another_device_is_dropped_and_namesakes_stay_apart():
    packets = [(whole(service(f"10.0.0.{host}")), f"10.0.0.{sender}") for host, sender in ("22", "33", "94")]
    assert urls(*packets) == ["http://10.0.0.2:8080/mcp", "http://10.0.0.3:8080/mcp"]


def test_what_a_terse_responder_leaves_out_is_asked_for():
    info, leads = service(), []
    records = Records(leads.append)
    records.hear(answer(info.dns_pointer()), "10.0.0.2")
    ((query, _),) = records.questions(None)
    assert {(each.name, each.type) for each in DNSIncoming(query).questions} > {
        (info.name, 33),
        (info.name, 16),
    }
    records.hear(answer(info.dns_service(), info.dns_text()), "10.0.0.2")
    assert [lead.name for lead in leads] == ["droid-mcp-Pixel"]


@given(st.integers(0, 150), st.binary(max_size=6), st.binary(max_size=30))
def test_a_damaged_answer_never_points_elsewhere(offset, damage, text):
    intact = whole(service(properties=bytes([len(text) + 5]) + b"path=" + text))
    damaged = intact[:offset] + damage + intact[offset + len(damage) :]
    for url in urls((damaged, "10.0.0.2"), (intact[:offset], "10.0.0.2")):
        assert url.startswith(("http://10.0.0.2:", "http://10.0.0.2/"))
