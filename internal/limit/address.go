package limit

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// Proxies are the networks whose X-Forwarded-For is believed.
type Proxies []netip.Prefix

// UnmarshalText reads addresses and networks, separated by commas.
func (p *Proxies) UnmarshalText(text []byte) error {
	for entry := range strings.SplitSeq(string(text), ",") {
		entry = strings.TrimSpace(entry)
		network, err := netip.ParsePrefix(entry)
		if address, notBare := netip.ParseAddr(entry); notBare == nil {
			network, err = address.Unmap().Prefix(address.Unmap().BitLen())
		}
		if err != nil {
			return fmt.Errorf("%q is neither an IP address nor a network such as 192.0.2.0/24", entry)
		}
		*p = append(*p, network)
	}
	return nil
}

// Client returns the key under which a request's sender is limited. Each proxy
// appends its peer to X-Forwarded-For, so the header is read from the right while
// the entry's writer is trusted. The client may have made up anything before that.
func (p Proxies) Client(r *http.Request) string {
	client, _ := parseHop(r.RemoteAddr)
	if p.trust(client) {
		for _, text := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
			hop, ok := parseHop(text)
			if !ok || !p.trust(client) {
				break
			}
			client = hop
		}
	}
	if client.Is6() { // one subscriber has a whole /64
		return netip.PrefixFrom(client, 64).Masked().String()
	}
	return client.String()
}

func (p Proxies) trust(address netip.Addr) bool {
	return slices.ContainsFunc(p, func(network netip.Prefix) bool { return network.Contains(address) })
}

func parseHop(text string) (netip.Addr, bool) {
	text = strings.TrimSpace(text)
	address, err := netip.ParseAddr(text)
	if withPort, noPort := netip.ParseAddrPort(text); noPort == nil {
		address, err = withPort.Addr(), nil
	}
	return address.Unmap().WithZone(""), err == nil
}
