package play_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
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

func TestOnlyTheDemoHandsOutPlayersWhoMayWinCash(t *testing.T) {
	t.Parallel()
	n := apptest.Start(t, node.Settings{})
	const guest, tile = "/play/demo/guest", "/play/demo/tiles/16/53530/28556"
	if ask(t, "POST", n.URL+guest).Status != 404 || ask(t, "GET", n.URL+tile).Status != 404 || strings.Contains(ask(t, "GET", n.URL+"/play").Body, "data-demo") {
		t.Error("a plain server has parts of the demo")
	}
	_, err := demo.Install(t.Context(), n.Server, demo.Options{URL: n.URL, ConsoleURL: n.URL + "/admin"})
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
	texts := matches(t, `[{(]t "([^"]*)"`, read(t, "page.html")+read(t, "texts.html"))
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
	page := read(t, "texts.html")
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

func TestEveryTextThatAScriptNamesExists(t *testing.T) {
	t.Parallel()
	scripts, err := filepath.Glob("static/*.js")
	apptest.Must(t, err)
	texts, named := read(t, "texts.html"), 0
	for _, script := range scripts {
		for _, key := range matches(t, `say\("(\w+)"`, read(t, script)) {
			if named++; !strings.Contains(texts, `value="`+key+`"`) {
				t.Errorf("%s says %s, which has no text", script, key)
			}
		}
	}
	if named < 50 {
		t.Errorf("only %d texts were found", named)
	}
}

// Safari reads (width > 760px) only from 16.4, and drops the whole rule before.
func TestThePagesMediaQueriesSuitSafari16(t *testing.T) {
	t.Parallel()
	page := ask(t, "GET", apptest.Start(t, node.Settings{}).URL+"/play").Body
	if queries := strings.Join(matches(t, `@media ([^{]*)`, page), ", "); queries == "" || strings.ContainsAny(queries, "<>") {
		t.Errorf("the queries are %s", queries)
	}
}

func TestThePageBringsAllThatItsFirstScriptImports(t *testing.T) {
	t.Parallel()
	n := apptest.Start(t, node.Settings{PublicURL: "https://mall.example/rain"})
	page := ask(t, "GET", n.URL+"/rain/play").Body
	for queue := []string{"play.js"}; len(queue) > 0; queue = queue[1:] {
		addresses := matches(t, `"(/rain/play/static/\w+/`+queue[0]+`)"`, page)
		if len(addresses) != 1 {
			t.Fatalf("the page names %s %d times", queue[0], len(addresses))
		}
		script := ask(t, "GET", n.URL+addresses[0])
		if !strings.Contains(script.Header.Get("Cache-Control"), "immutable") {
			t.Errorf("%s is fetched anew each time", queue[0])
		}
		queue = append(queue, matches(t, `(?m)^import .* from "\./(.*)";`, script.Body)...)
	}
	if other := ask(t, "GET", n.URL+"/play/static/0123/play.js"); other.Status != 200 || other.Header.Get("Cache-Control") != "no-cache" {
		t.Errorf("another release's address gives %d, %v", other.Status, other.Header)
	}
}

func TestALinkPreviewShowsOnlyWhatAnyoneMaySee(t *testing.T) {
	t.Parallel()
	n := apptest.Start(t, node.Settings{PublicURL: "https://mall.example"}).OpenTown("name: 春节",
		`name: "<b>Spring"`+"\n"+`page: {colour: "#0a7f6c", description: 'Say "hi"', picture: https://pictures.example/a.jpg}`)
	page := ask(t, "GET", n.URL+"/play").Body
	for _, want := range []string{"<title>&lt;b&gt;Spring<", `content="Say &#34;hi&#34;"`, "--colour: #0a7f6c", `"og:image" content="https://pictures.example/a.jpg"`, `data-campaign="spring"`} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
	for id, rule := range map[string]string{"club": "audience: [member]", "later": "announce: 2027-02-02 00:00"} {
		n.Apply(apptest.Edit(apptest.Campaign, "id: spring", "id: "+id+"\n"+rule, "春节", "Secret"))
		n.Refresh()
		if strings.Contains(ask(t, "GET", n.URL+"/play?campaign="+id).Body, "Secret") {
			t.Errorf("the page tells of a campaign with %s", rule)
		}
	}
}

func TestThePolicyLetsInEveryPictureAndNamesOnlyPublicHosts(t *testing.T) {
	t.Parallel()
	for settings, want := range map[string]string{
		"page: {logo: https://partner.example/a.png}":                    "https://partner.example",
		"page: {logo: https://bücher.example/a.png}":                     "https:",
		"page: {logo: https://partner.example/a.png}\naudience: [staff]": "https:",
	} {
		n := apptest.Start(t, node.Settings{}).OpenTown("name: 春节", "name: Spring\n"+settings)
		policy := ask(t, "GET", n.URL+"/play").Header.Get("Content-Security-Policy")
		if got := matches(t, `img-src[^;]* (https:[^ ;]*)`, policy); got[0] != want || want == "https:" && strings.Contains(policy, "partner") {
			t.Errorf("with %s the policy is %s", settings, policy)
		}
	}
}
