package cli_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/redrain/redrain/internal/dev/apptest"
)

func TestASampleSaysWhatEachEndpointAnswers(t *testing.T) {
	t.Parallel()
	verifier, err := standardwebhooks.NewWebhook(deliveryKey)
	apptest.Must(t, err)
	sample := regexp.MustCompile(`^test_\w{26} \{"type":"webhook.test","timestamp":"[^"]+Z","data":\{"test":true,"pay":false,"endpoint":"\w+"\}\}$`)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch got := r.Header.Get("webhook-id") + " " + string(body); {
		case !sample.MatchString(got):
			t.Errorf("the receiver got %s", got)
		case verifier.Verify(body, r.Header) != nil:
			http.Error(w, r.URL.String(), http.StatusUnauthorized)
		case r.URL.Path == "/moved":
			http.Redirect(w, r, "/", http.StatusTemporaryRedirect)
		case r.URL.Path == "/broken":
			panic(http.ErrAbortHandler)
		}
	}))
	defer receiver.Close()
	s := shell{t: t, dir: t.TempDir()}
	s.env = []string{"REDRAIN_WEBHOOK_URL=" + receiver.URL, "REDRAIN_WEBHOOK_SECRET=whsec_" + deliveryKey, "REDRAIN_SETTINGS=" + s.write("settings.yaml", fmt.Sprintf(`webhooks:
  broken: {url: "%[1]s/broken", secrets: [whsec_%[2]s]}
  cafe: {url: "%[1]s/?key=hunter2", secrets: [whsec_A%[3]s]}
  moved: {url: "%[1]s/moved", secrets: [whsec_%[2]s]}`, receiver.URL, deliveryKey, deliveryKey[1:]))}
	want := func(status int, pattern string, args ...string) {
		t.Helper()
		cmd := s.command("redrain", append([]string{"webhooks", "test"}, args...)...)
		cmd.Stderr = nil
		output, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != status || !regexp.MustCompile(pattern).Match(output) || strings.Contains(string(output), "hunter2") {
			t.Errorf("%v ends with %s:\n%s\nwant %d and %s", args, cmd.ProcessState, output, status, pattern)
		}
	}
	want(1, `(?s)^broken: failed .*without an HTTP answer.*cafe: failed .*HTTP 401 .*same secret.*default: delivered .*HTTP 200 OK\n`+
		`moved: failed .*HTTP 307 .*not delivered to broken, cafe, moved\n$`)
	want(0, `^\{"endpoints":\[\{"endpoint":"default","delivered":true,"status":200,"ms":\d+\}\]\}\n$`, "default", "--json")
	want(1, `"delivered":false,"status":401,"ms":\d+,"error":"HTTP 401 Unauthorized"`, "cafe", "--json")
	want(1, `no endpoint "caffe".*broken, cafe, default, moved`, "caffe")
	s.env = s.env[1:] // a secret without an address is a receiver's
	want(1, `^cafe: failed .*HTTP 401`, "cafe")
	s.env = nil
	want(1, `--webhook-url.*--settings`)
	if made, _ := os.ReadDir(s.dir); len(made) != 1 {
		t.Errorf("the folder now holds %v", made)
	}
}
