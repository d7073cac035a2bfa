package lottery_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	double "github.com/redrain/redrain/internal/testrig/wechatdouble"
	"github.com/redrain/redrain/lottery"
)

func TestWeChatSettingsNameWhatIsWrongAndNoSecret(t *testing.T) {
	t.Parallel()
	pay := double.Start(t, time.Now)
	key, err := os.ReadFile(pay.PrivateKeyFile)
	if err != nil || weChatSettings(pay).Check() != nil {
		t.Fatal(err, weChatSettings(pay).Check())
	}
	type settings = lottery.WeChatSettings
	for want, spoil := range map[string]func(*settings){
		"merchant_id":                       func(s *settings) { s.MerchantID = "" },
		"app_id":                            func(s *settings) { s.AppID = string(key) },
		"serial":                            func(s *settings) { s.Serial = `a"b` },
		"api_v3_key":                        func(s *settings) { s.APIv3Key += "\n" },
		"private_key_file must name a file": func(s *settings) { s.PrivateKeyFile = string(key) },
		"private_key_file must name a PEM":  func(s *settings) { s.PrivateKeyFile = os.DevNull },
		"private_key_file must hold":        func(s *settings) { s.PrivateKeyFile = pay.PublicKeyFile },
		"public_key_files must each":        func(s *settings) { s.PublicKeyFiles[double.PublicKeyID] = pay.PrivateKeyFile },
		"public_key_files must map":         func(s *settings) { s.PublicKeyFiles = nil },
		"notify_url":                        func(s *settings) { s.NotifyURL += "?key=" + double.APIv3Key },
		"base_url":                          func(s *settings) { s.BaseURL = "http://example.invalid" },
		"max_transfer_fen":                  func(s *settings) { s.MaxTransferFen = 200_000 },
		"requests_per_second":               func(s *settings) { s.RequestsPerSecond = 101 },
	} {
		s := weChatSettings(pay)
		spoil(&s)
		got := fmt.Sprint(s.Check())
		if wantNoWeChatSecret(t, pay, got); !strings.Contains(got, want) {
			t.Errorf("got %s, want %q", got, want)
		}
	}
}

func TestWeChatsUncertainCodesAreSettings(t *testing.T) {
	conformWeChat(t, func(t *testing.T, w *weChatRig) {
		settings := weChatSettings(w.pay)
		settings.NotEnoughCode, settings.UnconfirmedReason = "NO_FUNDS", "LAPSED"
		w.startPayers(settings)
		id := w.win()
		w.collect(id, "confirm", "create")
		w.pay.Fail(id+"1", "LAPSED")
		w.after(time.Minute, "query")
		w.pay.Script(double.Create, double.Refuse(403, "NO_FUNDS"))
		w.collect(id, "not_collectable", "create")
		w.changes(w.node().ReleasePayouts(t.Context(), "", "finance"))
	})
}
