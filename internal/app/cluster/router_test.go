package cluster

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

const secret Secret = "a secret for the cluster"

func TestADrawIsServedHereUnlessItsOwnerAnswers(t *testing.T) {
	for name, c := range map[string]struct {
		secret    Secret
		status    int
		forwarded bool
		asks      int
	}{
		"an answer":             {secret, 200, true, 2},
		"a refusal":             {secret, 429, true, 2},
		"an unknown app secret": {secret, 401, false, 2},
		"a failure":             {secret, 503, false, 1},
		"a lost reply":          {secret, 0, false, 1},
		"another secret":        {"the secret of another cluster", 200, false, 0},
		"no secret":             {"", 200, false, 0},
	} {
		asked := make(chan string, 2)
		owner := httptest.NewServer(c.secret.Guard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			asked <- r.URL.Path + " " + r.Header.Get("Idempotency-Key") + " " + string(body)
			if c.status == 0 {
				panic(http.ErrAbortHandler)
			}
			w.Header().Set("Retry-After", "7")
			w.WriteHeader(c.status)
		})))
		router := NewRouter("self", secret)
		router.SetNodes([]string{owner.URL})
		for range 2 {
			draw, w := httptest.NewRequest(http.MethodPost, "/v1/draws", strings.NewReader("body")), httptest.NewRecorder()
			draw.Header.Set("Idempotency-Key", "k")
			forwarded := router.Forward(w, draw, "ann")
			body, _ := io.ReadAll(draw.Body)
			if forwarded != c.forwarded || string(body) != "body" || forwarded != (w.Header().Get("Retry-After") == "7") || forwarded && w.Code != c.status {
				t.Errorf("%s: forwarded is %t, with %d %v, and the body is %q", name, forwarded, w.Code, w.Header(), body)
			}
		}
		owner.Close()
		if len(asked) != c.asks || c.asks > 0 && <-asked != "/cluster/draws k body" {
			t.Errorf("%s: the owner was not asked %d times for the same draw", name, c.asks)
		}
	}
}

func TestAnEmptySecretAdmitsNobody(t *testing.T) {
	server := httptest.NewServer(Secret("").Guard(http.NotFoundHandler()))
	defer server.Close()
	response, err := Secret("").Client().Get(server.URL)
	if err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusUnauthorized {
		t.Errorf("got %v, %v", response, err)
	}
}
