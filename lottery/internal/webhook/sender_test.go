package webhook

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/redrain/redrain/lottery/internal/tables"
)

var secrets = []string{"whsec_" + strings.Repeat("hush", 8), "whsec_" + strings.Repeat("mute", 11)}

func TestCheckNamesTheFaultAndQuotesNothing(t *testing.T) {
	for words, spoil := range map[string]func(*Endpoint){
		"name":        func(e *Endpoint) { e.Name = e.URL },
		"its URL":     func(e *Endpoint) { e.URL = "https://ann:hush@example.com:port/?key=hush" },
		"https://":    func(e *Endpoint) { e.URL = "ftp://ann:hush@example.com" },
		"1 to 8":      func(e *Endpoint) { e.Secrets = nil },
		"number 2":    func(e *Endpoint) { e.Secrets = []string{secrets[0], secrets[0] + "!"} },
		"24 bytes":    func(e *Endpoint) { e.Secrets = []string{secrets[0][:len(secrets[0])-1] + "="} },
		"whsec_ and":  func(e *Endpoint) { e.Secrets = []string{strings.Repeat("hush", 8)} },
		"rate":        func(e *Endpoint) { e.PerSecond = -1 },
		"concurrency": func(e *Endpoint) { e.Concurrency = 1025 },
	} {
		e := Endpoint{Name: "default", URL: "https://ann:hush@example.com/?key=hush", Secrets: secrets}
		if err := e.Check(); err != nil {
			t.Fatal(err)
		}
		spoil(&e)
		if err := e.Check(); err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "hush") {
			t.Errorf("got %v, want an error with %q and no secret", err, words)
		}
	}
}

func sendTo(t *testing.T, url string, timeout time.Duration) reply {
	t.Helper()
	s, err := newSender(Endpoint{URL: strings.Replace(url, "//", "//ann:hush@", 1) + "/?key=hush", Secrets: secrets})
	if err != nil {
		t.Fatal(err)
	}
	defer s.transport.CloseIdleConnections()
	s.timeout, s.transport.Proxy = timeout, nil
	return s.send(t.Context(), delivery{event: tables.Event{Award: "A", Seq: 1}})
}

func TestEverySecretSignsAndCredentialsAreSent(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if _, password, _ := r.BasicAuth(); err != nil || password != "hush" || r.URL.RawQuery != "key=hush" {
			t.Errorf("got %v, %v (%v)", r.URL, r.Header, err)
		}
		for _, secret := range secrets {
			if verifier, err := standardwebhooks.NewWebhook(secret); err != nil || verifier.Verify(body, r.Header) != nil {
				t.Errorf("%s did not sign (%v)", secret, err)
			}
		}
	}))
	defer server.Close()
	if got := sendTo(t, server.URL, sendTimeout); got != (reply{status: http.StatusOK}) {
		t.Errorf("got %+v", got)
	}
}

func TestRepliesOfEveryKind(t *testing.T) {
	for want, answer := range map[reply]http.HandlerFunc{
		{status: 200}: func(w http.ResponseWriter, _ *http.Request) { // without end
			for err := error(nil); err == nil; {
				_, err = w.Write(make([]byte, 4096))
			}
		},
		{status: 307, failure: "HTTP 307 Temporary Redirect"}: func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/" {
				http.Redirect(w, r, "/moved", http.StatusTemporaryRedirect)
			}
		},
		{status: 429, retryAfter: "90", failure: "HTTP 429 Too Many Requests"}: func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Retry-After", "90")
			http.Error(w, r.URL.String(), http.StatusTooManyRequests)
		},
		{failure: "the connection ended without an HTTP answer"}: func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			panic(http.ErrAbortHandler)
		},
	} {
		server := httptest.NewServer(answer)
		if got := sendTo(t, server.URL, sendTimeout); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
		server.Close()
	}
}

func TestFailuresSayWhyAndQuoteNoCredential(t *testing.T) {
	silent, untrusted := httptest.NewUnstartedServer(nil), httptest.NewTLSServer(nil)
	defer silent.Close()
	defer untrusted.Close()
	for words, got := range map[string]reply{
		"no answer within 50ms": sendTo(t, "http://"+silent.Listener.Addr().String(), 50*time.Millisecond),
		"certificate":           sendTo(t, untrusted.URL, sendTimeout),
	} {
		if !strings.Contains(got.failure, words) || strings.Contains(got.failure, "hush") {
			t.Errorf("got %q, want %q and no secret", got.failure, words)
		}
	}
}

func TestRetriesHaveJitterAndHonourRetryAfter(t *testing.T) {
	now := time.Date(2027, 2, 1, 4, 0, 0, 0, time.UTC)
	for header, want := range map[string][2]time.Duration{
		"": {5 * time.Second, 6 * time.Second}, "1": {5 * time.Second, 6 * time.Second}, "-9": {5 * time.Second, 6 * time.Second},
		"90": {90 * time.Second, 90 * time.Second}, "99999999999999": {longestWait, longestWait},
		"Mon, 01 Feb 2027 05:00:00 GMT": {time.Hour, time.Hour}, "Fri, 31 Dec 9999 00:00:00 GMT": {longestWait, longestWait},
	} {
		seen := map[time.Duration]bool{}
		for range 50 {
			wait := outcomeOf(tables.Event{}, reply{status: 503, retryAfter: header, failure: "HTTP 503"}, now).after.DueAt.Time().Sub(now)
			if seen[wait] = true; wait < want[0] || wait > want[1] {
				t.Fatalf("Retry-After %q gave %s, want %v", header, wait, want)
			}
		}
		if want[0] != want[1] && len(seen) == 1 {
			t.Errorf("Retry-After %q gave no jitter", header)
		}
	}
}
