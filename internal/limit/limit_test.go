package limit

import (
	"net/http"
	"strconv"
	"testing"
	"time"
)

var noon = time.Date(2027, 2, 1, 12, 0, 0, 0, time.UTC)

func TestABucketEmptiesAndRefills(t *testing.T) {
	l := New(Rate{4, time.Second})
	const ms = time.Millisecond
	for i, step := range []struct {
		key      string
		at, wait time.Duration
	}{
		{"ann", 0, 0}, {"ann", 0, 0}, {"ann", 0, 0}, {"ann", 0, 0}, {"ann", 0, 250 * ms}, {"bo", 0, 0},
		{"ann", 249 * ms, ms}, {"ann", 250 * ms, 0}, {"ann", 250 * ms, 250 * ms},
		{"ann", 249 * ms, 250 * ms}, {"ann", -time.Hour, 250 * ms}, {"ann", 250*ms - time.Hour, 0},
	} {
		if got := l.Take(step.key, noon.Add(step.at)); got != step.wait {
			t.Errorf("request %d waits %s, want %s", i, got, step.wait)
		}
	}
}

func TestAFloodOfKeysShutsNobodyOutAndFitsTheBound(t *testing.T) {
	l := New(Rate{1, time.Hour})
	for i := range shardCount * keysPerShard * 5 / 4 {
		if l.Take(strconv.Itoa(i), noon) != 0 {
			t.Fatalf("the first request of key %d was refused", i)
		}
	}
	for i := range l.shards {
		if n := len(l.shards[i].fullAt); n > keysPerShard {
			t.Fatalf("a shard holds %d keys", n)
		}
	}
}

func TestRatesAreRead(t *testing.T) {
	for text, want := range map[string]Rate{"off": {}, "20/s": {20, time.Second}, "5/h": {5, time.Hour}} {
		if got := (Rate{1, 1}); got.UnmarshalText([]byte(text)) != nil || got != want {
			t.Errorf("%s is %v", text, got)
		}
	}
	for _, text := range []string{"", "20", "0/s", "-1/s", "1.5/s", "2/d", "9999999999/s"} {
		if new(Rate).UnmarshalText([]byte(text)) == nil {
			t.Errorf("%q was taken", text)
		}
	}
}

func TestOnlyNamedProxiesAreBelieved(t *testing.T) {
	var proxies Proxies
	if err := proxies.UnmarshalText([]byte("192.0.2.0/24, ::1")); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		peer      string
		forwarded []string
		want      string
	}{
		{"203.0.113.9:1", []string{"198.51.100.1"}, "203.0.113.9"},
		{"192.0.2.1:1", nil, "192.0.2.1"},
		{"192.0.2.1:1", []string{"198.51.100.1, 203.0.113.9"}, "203.0.113.9"},
		{"[::1]:1", []string{"198.51.100.1", "203.0.113.9:443, 192.0.2.7"}, "203.0.113.9"},
		{"[::ffff:192.0.2.1]:1", []string{"2001:db8::1:2"}, "2001:db8::/64"},
		{"192.0.2.1:1", []string{"198.51.100.1, unknown"}, "192.0.2.1"},
	} {
		if got := proxies.Client(&http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": c.forwarded}}); got != c.want {
			t.Errorf("%s forwarding for %q is %s, want %s", c.peer, c.forwarded, got, c.want)
		}
	}
	if proxies.UnmarshalText([]byte("proxy.example")) == nil {
		t.Error("a host name was taken")
	}
}
