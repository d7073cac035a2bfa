package cli_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/redrain/redrain/internal/dev/apptest"
)

func TestEveryCommandKeepsToTheTokenAudience(t *testing.T) {
	t.Parallel()
	plain := shell{t: t, dir: t.TempDir(), env: []string{"REDRAIN_APP_SECRET=" + apptest.Secret}}
	ours := shell{t: t, dir: t.TempDir(), env: []string{plain.env[0], "REDRAIN_TOKEN_AUDIENCE=rain"}}
	url := ours.serve("demo").URL
	items := func(token string) apptest.Answer {
		return apptest.NewClient(t, url).Get("/v1/me/items", "Authorization: Bearer "+token)
	}
	items(ours.run("redrain", "token", "ann").Body).Want(200, `{"items":[]}`)
	items(ours.run("redrain", "token", "ann", "--token-audience", "shop").Body).Refused(401, "unauthorized", `aud must name "rain"`)
	items(plain.run("redrain", "token", "ann").Body).Refused(401, "unauthorized", `aud must name "rain"`)

	response, err := http.Post(url+"/play/demo/guest", "", nil)
	apptest.Must(t, err)
	defer response.Body.Close()
	guest, err := io.ReadAll(response.Body)
	apptest.Must(t, err)
	items(apptest.Answer{Body: string(guest)}.Text("token")).Want(200, `{"items":[]}`)

	output, err := plain.command("redrain", "bench", "--json", url, "--campaign", "demo").Output()
	if err == nil || !strings.Contains(string(output), "--token-audience must be the server's") {
		t.Errorf("without the audience, bench says %s", output)
	}
	if result, _ := ours.benchUntilProgress(url, "--campaign", "demo", "--mix", "draw=1"); result.Text("kinds.0.answers.0.status") != "200" {
		t.Errorf("with the audience, bench says %s", result.Body)
	}
}
