package lottery_test

import (
	"errors"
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
		"at most 256":                       func(s *settings) { s.NotifyURL += strings.Repeat("x", 257-len(s.NotifyURL)) },
		"the merchant's own":                func(s *settings) { s.PublicKeyFiles[double.Serial] = pay.MerchantCertificateFile() },
		"wechat: daily_quota_fen":           func(s *settings) { s.DailyQuotaFen = -1 },
		"user_daily_quota_fen":              func(s *settings) { s.UserDailyQuotaFen = 9 },
		"merchant_fault_words":              func(s *settings) { s.MerchantFaultWords = []string{" "} },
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
	eachWeChat(t, func(_ *testing.T, w *weChatRig) {
		settings := weChatSettings(w.pay)
		settings.NotEnoughCode, settings.UnconfirmedReason = "NO_FUNDS", "LAPSED"
		settings.QuotaCode, settings.MerchantFaultWords = "DAY_LIMIT", []string{"As Scripted"}
		w.startPayers(settings)
		id := w.win()
		w.collect(id, "confirm", "create")
		w.pay.Fail(id+"1", "LAPSED")
		w.after(time.Minute, "query")
		w.pay.Script(double.Create, double.Refuse(403, "NO_FUNDS"))
		w.collect(id, "not_collectable", "create")
		w.wantStop("account_empty")
		w.release()
		w.pay.Script(double.Create, double.Refuse(403, "DAY_LIMIT"), double.Refuse(400, "INVALID_REQUEST"))
		w.after(0, "query create")
		w.wantOrder(id, "paying FAIL UNKNOWN over_quota")
		w.collect(w.win(), "not_collectable", "create")
		w.wantStop("merchant_refused")
	})
}

func TestWeChatMaySignWithACertificateOrAPublicKey(t *testing.T) {
	eachWeChat(t, func(_ *testing.T, w *weChatRig) {
		// However its entry is named, a certificate is known by its serial number.
		for _, name := range []string{double.CertificateSerial, "old"} {
			settings := weChatSettings(w.pay)
			settings.PublicKeyFiles[name] = w.pay.PlatformCertificateFile()
			w.startPayers(settings)
			for _, certificateFirst := range []bool{true, false} {
				id := w.win()
				w.pay.SignWithCertificate(certificateFirst)
				number := w.pay.Confirm(w.collect(id, "confirm", "create"))
				w.pay.SignWithCertificate(!certificateFirst)
				w.must(w.notify(number, double.Fault{}, nil))
				w.wantOrder(id, "paid SUCCESS")
			}
		}
	})
}

func TestAnOpenIDIsNoLongerThanWeChatTakes(t *testing.T) {
	eachWeChat(t, func(t *testing.T, w *weChatRig) {
		longest := strings.Repeat("o", 64)
		w.collect(w.winAs(longest, "rain", "cash"), "confirm", "create")
		w.winAs(longest+"o", "manual", "manual")
		request := w.request("ann")
		request.OpenID = longest + "o"
		if _, err := w.node().Draw(t.Context(), request); !errors.Is(err, lottery.ErrNoOpenID) || !strings.Contains(err.Error(), "64") {
			t.Errorf("the draw gave %v", err)
		}

		old := w.win() // as an earlier release let it be won
		w.exec("UPDATE awards SET openid = ? WHERE id = ?", longest+"o", old)
		w.collect(old, "not_collectable", "")
		w.wantOrder(old, "won")
	})
}
