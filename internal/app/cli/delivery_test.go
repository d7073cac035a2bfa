package cli_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/testrig"
)

const (
	deliverySeed     = 4
	deliveryKey      = "c2lnbnMgdGhlIHdlYmhvb2tzIG9mIHRoZXNlIHRlc3Rz"
	deliveryCampaign = `{id: spring, name: Delivery, time_zone: UTC, start: 2020-01-01, end: 2099-01-01, currency: CNY,
  prizes: [{id: cash, kind: cash, min: 1, max: 1, payout: webhook}, {id: card, kind: item},
    {id: jackpot, kind: cash, min: 500, max: 500, payout: webhook}],
  tasks: [{id: rain, pois: shops, drops: [{prize: cash, chance: 1, stock: 500, budget: 500}]},
    {id: deck, pois: shops, drops: [{prize: card, chance: 1, stock: 500}]},
    {id: luck, pois: shops, drops: [{prize: jackpot, chance: 1, stock: 1, budget: 500}]}]}`
)

// webhookSender is a real server that delivers to one URL.
type webhookSender struct {
	shell
	*apptest.Client
	server *exec.Cmd
	// log gathers over all starts. It is read only once the server has ended.
	log bytes.Buffer
}

func newWebhookSender(t *testing.T, receiverURL string, env ...string) *webhookSender {
	d := &webhookSender{shell: shell{t: t, dir: t.TempDir(), env: append(env,
		"REDRAIN_APP_SECRET="+apptest.Secret, "REDRAIN_WEBHOOK_URL="+receiverURL, "REDRAIN_WEBHOOK_SECRET=whsec_"+deliveryKey)}}
	d.publish(deliveryCampaign)
	return d
}

func (d *webhookSender) start() {
	d.server = d.command("redrain", "serve", "--listen", "127.0.0.1:0", "--rate-limit", "off", "--webhook-concurrency", "4")
	d.server.Stderr = &d.log
	d.Client = d.awaitLive(d.launch(d.server).URL)
}

func (d *webhookSender) win(player, task string) (award string) {
	return d.Draw(player, task, apptest.Edit(apptest.DrawA, "rain", task)).Want(200, `{"result":"won"}`).Text("award.id")
}

func (d *webhookSender) status(player, award string) string {
	return d.Get("/v1/me/awards/"+award, apptest.Bearer(player)).Text("status")
}

// flaky is a receiver that fails first requests at random. It takes the
// second, since a third would come only after half a minute.
type flaky struct {
	t  *testing.T
	mu sync.Mutex
	// first is each award's first id and body.
	first    map[string]string
	accepted map[string]bool
	dice     *rand.Rand
}

func (f *flaky) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the sender was killed
	}
	var event struct{ Data struct{ ID string } }
	verifier, err := standardwebhooks.NewWebhook(deliveryKey)
	if err != nil || verifier.Verify(body, r.Header) != nil || json.Unmarshal(body, &event) != nil {
		f.t.Errorf("%s is no signed JSON (%v)", body, err)
	}
	roll := f.roll(event.Data.ID, r.Header.Get("webhook-id")+" "+string(body))
	time.Sleep(time.Duration(10+5*roll) * time.Millisecond) // so that kills find requests open
	switch {
	case roll == 0:
		panic(http.ErrAbortHandler)
	case roll < 3:
		http.Error(w, r.URL.String(), http.StatusInternalServerError)
	case r.Context().Err() == nil:
		f.mu.Lock()
		defer f.mu.Unlock()
		f.accepted[event.Data.ID] = true
	}
}

func (f *flaky) roll(award, request string) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	first, seen := f.first[award]
	if !seen {
		f.first[award] = request
		return f.dice.IntN(10)
	}
	if first != request {
		f.t.Errorf("one award came as\n%s\n%s", first, request)
	}
	return 3
}

func (f *flaky) lacks(awards []string) (missing []string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, award := range awards {
		if !f.accepted[award] {
			missing = append(missing, award)
		}
	}
	return missing
}

func TestEveryAwardArrivesUnderOneIDThroughKills(t *testing.T) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) { t.Parallel(); deliverThroughKills(t) })
	t.Run("mysql", func(t *testing.T) { t.Parallel(); deliverThroughKills(t, "REDRAIN_DB="+testrig.MySQLURL(t)) })
}

func deliverThroughKills(t *testing.T, env ...string) {
	const kills, winsPerLife, credential = 5, 24, "opensesame"
	receiver := &flaky{t: t, first: map[string]string{}, accepted: map[string]bool{}, dice: rand.New(rand.NewPCG(deliverySeed, 0))}
	server := httptest.NewServer(receiver)
	t.Cleanup(server.Close)
	d := newWebhookSender(t, strings.Replace(server.URL, "//", "//ann:"+credential+"@", 1)+"/?key="+credential, env...)
	moments := rand.New(rand.NewPCG(deliverySeed, 1))
	var awards []string
	for range kills {
		d.start()
		for i := range winsPerLife {
			awards = append(awards, d.win("player"+strconv.Itoa(len(awards)), []string{"rain", "deck"}[i%2]))
		}
		time.Sleep(time.Duration(moments.IntN(300)) * time.Millisecond)
		d.kill(d.server)
	}
	d.start()
	for deadline := time.Now().Add(time.Minute); len(receiver.lacks(awards)) > 0; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.kill(d.server)
			t.Fatalf("%v never arrived:\n%s", receiver.lacks(awards), &d.log)
		}
	}
	if cash, card := d.status("player0", awards[0]), d.status("player1", awards[1]); cash != "paying" || card != "won" {
		t.Errorf("delivered cash is %s, and a delivered card %s", cash, card)
	}
	d.kill(d.server)
	d.run("redrain", "verify")
	if log := d.log.String(); !strings.Contains(log, "a webhook failed") || strings.Contains(log, credential) || strings.Contains(log, deliveryKey) {
		t.Errorf("want failures and no secret in the log:\n%s", log)
	}
}

func TestTheReceiverInTheDocsPaysAndReports(t *testing.T) {
	t.Parallel()
	testrig.Needs(t, "the program as a process")
	program := buildDocumentedReceiver(t)
	port, err := testrig.FreePort()
	apptest.Must(t, err)
	address := "127.0.0.1:" + port
	d := newWebhookSender(t, "http://"+address)
	d.start()
	receiver := d.command(program)
	receiver.Env = append(receiver.Env, "LISTEN="+address, "REDRAIN_URL="+d.URL,
		"REDRAIN_TOKEN="+d.run("redrain", "admin", "token", "add", "receiver", "--role", "payer").Body)
	apptest.Must(t, receiver.Start())
	t.Cleanup(func() { d.kill(receiver) })
	apptest.Eventually(t, "the receiver listens", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})

	cash, jackpot, card := d.win("ann", "rain"), d.win("ann", "luck"), d.win("ann", "deck")
	files := func(pattern string) []string {
		names, err := filepath.Glob(filepath.Join(d.dir, pattern))
		apptest.Must(t, err)
		return names
	}
	apptest.Eventually(t, "three wins and two outcomes are stored", func() bool { return len(files("evt_*.json")) == 5 })
	if got := fmt.Sprint(d.status("ann", cash), " ", d.status("ann", jackpot), " ", d.status("ann", card)); got != "paid failed won" {
		t.Errorf("the awards are %s", got)
	}
	if transfers := files("*.transfer"); len(transfers) != 1 || filepath.Base(transfers[0]) != cash+"-1.transfer" {
		t.Errorf("the transfers are %v", transfers)
	}

	stored := files("evt_" + cash + "_1_*.json")[0]
	body, err := os.ReadFile(stored)
	apptest.Must(t, err)
	afterARestore := bytes.Replace(body, []byte(`"attempt":1`), []byte(`"attempt":2`), 1)
	if got := postSigned(t, "http://"+address, deliveryKey, "evt_other", afterARestore); got != http.StatusOK || len(files("*.transfer")) != 1 {
		t.Errorf("another attempt at a paid award got %d, and left the transfers %v", got, files("*.transfer"))
	}

	// A repeat that were handled would make this transfer again.
	apptest.Must(t, errors.Join(os.Remove(files("*.transfer")[0]), os.Remove(files("*.paid")[0])))
	for key, want := range map[string]int{deliveryKey: http.StatusOK, "b3RoZXI=": http.StatusUnauthorized} {
		if got := postSigned(t, "http://"+address, key, strings.TrimSuffix(filepath.Base(stored), ".json"), body); got != want || len(files("*.transfer")) > 0 {
			t.Errorf("a repeat got %d, want %d, and made the transfers %v", got, want, files("*.transfer"))
		}
	}
}

func buildDocumentedReceiver(t *testing.T) (program string) {
	program = filepath.Join(t.TempDir(), "receiver")
	if output, err := exec.Command("go", "build", "-o", program, "../../../docs/examples/receiver.go").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return program
}

func postSigned(t *testing.T, url, key, id string, body []byte) (status int) {
	signer, err := standardwebhooks.NewWebhook(key)
	apptest.Must(t, err)
	now := time.Now()
	signature, err := signer.Sign(id, now, body)
	apptest.Must(t, err)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, bytes.NewReader(body))
	apptest.Must(t, err)
	request.Header = http.Header{"Webhook-Id": {id}, "Webhook-Timestamp": {strconv.FormatInt(now.Unix(), 10)}, "Webhook-Signature": {signature}}
	response, err := http.DefaultClient.Do(request)
	apptest.Must(t, err)
	defer response.Body.Close()
	return response.StatusCode
}
