package limit

import (
	"net/http"
	"net/netip"
	"testing"
)

func FuzzAClientCannotChooseItsAddress(f *testing.F) {
	f.Add("198.51.100.1, 10.0.0.2")
	f.Add("[2001:db8::1%eth0]:80,::ffff:10.0.0.3,, unknown")
	proxies := Proxies{netip.MustParsePrefix("10.0.0.0/8")}
	client := func(peer string, forwarded ...string) string {
		return proxies.Client(&http.Request{RemoteAddr: peer, Header: http.Header{"X-Forwarded-For": forwarded}})
	}
	f.Fuzz(func(t *testing.T, madeUp string) {
		const actual = "192.0.2.7"
		for _, got := range []string{client(actual+":1", madeUp), client("10.0.0.1:1", madeUp+", "+actual), client("10.0.0.1:1", madeUp, actual, "10.0.0.9")} {
			if got != actual {
				t.Errorf("%q makes the client %s", madeUp, got)
			}
		}
		key := client("10.0.0.1:1", madeUp)
		if _, err := netip.ParsePrefix(key); err != nil && !netip.MustParseAddr(key).Is4() {
			t.Errorf("%q gives the key %q", madeUp, key)
		}
	})
}
