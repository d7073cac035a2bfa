package play_test

import (
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/redrain/redrain/internal/app/demo"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/web"
)

func ask(t *testing.T, method, url string) apptest.Answer {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, nil)
	apptest.Must(t, err)
	response, err := http.DefaultClient.Do(request)
	apptest.Must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	apptest.Must(t, err)
	return apptest.Answer{Status: response.StatusCode, Header: response.Header, Body: string(body)}
}

func TestOnlyTheDemoHasGuests(t *testing.T) {
	t.Parallel()
	n := apptest.Start(t, node.Settings{})
	const guest, tile = "/play/demo/guest", "/play/demo/tiles/16/53530/28556"
	if ask(t, "POST", n.URL+guest).Status != 404 || ask(t, "GET", n.URL+tile).Status != 404 || strings.Contains(ask(t, "GET", n.URL+"/play").Body, "demo") {
		t.Error("a plain server has parts of the demo")
	}
	_, err := demo.Install(t.Context(), n.Server, n.URL, n.URL+"/admin")
	apptest.Must(t, err)
	n.Get("/v1/me/items", "Authorization: Bearer "+ask(t, "POST", n.URL+guest).Text("token")).Want(200, `{"items":[]}`)
	for path, want := range map[string]int{tile: 200, "/play/demo/tiles/99/0/0": 404, "/play/demo/tiles/-1/0/0": 404, "/play/demo/tiles/1/2/x": 404} {
		if got := ask(t, "GET", n.URL+path).Status; got != want {
			t.Errorf("%s answers %d, want %d", path, got, want)
		}
	}
}

func TestThePolicyAllowsOnlyNamedImages(t *testing.T) {
	t.Parallel()
	n := apptest.Start(t, node.Settings{Tiles: web.Tiles{URL: "https://tiles.example/{z}/{x}/{y}"}}).OpenTown(
		"kind: item", `kind: item, image: "https://cards.example/a.png"`, "prizes:", "merchants: [{id: cafe, name: Café, logo: \"https://cafe.example/b.png\"}]\nprizes:")
	const want = "img-src 'self' data: blob: https://tiles.example https://cafe.example https://cards.example"
	if got := ask(t, "GET", n.URL+"/play").Header.Get("Content-Security-Policy"); !strings.HasSuffix(got, want) {
		t.Errorf("the policy is %s, want it to end in %s", got, want)
	}
}

func matches(t *testing.T, pattern, text string) (found []string) {
	t.Helper()
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	apptest.Must(t, err)
	return string(content)
}

func TestEveryTextHasItsChinese(t *testing.T) {
	t.Parallel()
	chinese, err := web.ReadTranslations(os.DirFS("."))
	apptest.Must(t, err)
	blanks := func(text string) []string { return slices.Sorted(slices.Values(matches(t, `\{(\w+)\}`, text))) }
	texts := matches(t, `\{\{t "([^"]*)"`, read(t, "page.html"))
	for _, english := range texts {
		if chinese[english] == "" || !slices.Equal(blanks(english), blanks(chinese[english])) {
			t.Errorf("%q is translated as %q", english, chinese[english])
		}
	}
	for english := range chinese {
		if !slices.Contains(texts, english) {
			t.Errorf("%q is translated but not used", english)
		}
	}
}

func TestEveryRefusalHasItsWords(t *testing.T) {
	t.Parallel()
	page := read(t, "page.html")
	rows := matches(t, `(?m)^\| [45]\d\d[^|]*\|([^|]*)`, read(t, "../../../docs/developer/client-api.md"))
	codes := matches(t, "`(\\w+)`", strings.Join(rows, ""))
	for _, code := range codes {
		if !strings.Contains(page, `value="refused_`+code+`"`) {
			t.Errorf("the page cannot explain %s", code)
		}
	}
	if len(codes) < 19 {
		t.Errorf("only the codes %v were found", codes)
	}
}
