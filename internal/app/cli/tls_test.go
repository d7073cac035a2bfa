package cli_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/testrig"
)

func trusting(leaf *x509.Certificate) *http.Client {
	roots := x509.NewCertPool()
	roots.AddCert(leaf)
	return &http.Client{
		Transport:     &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true, ForceAttemptHTTP2: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func TestBothAddressesServeTLSAndRenew(t *testing.T) {
	t.Parallel()
	s := shell{t: t, dir: t.TempDir()}
	cert, key := filepath.Join(s.dir, "cert.pem"), filepath.Join(s.dir, "key.pem")
	client := trusting(testrig.WriteCertificate(t, cert, key, "*.test", "localhost"))
	cmd := s.command("redrain", "serve", "--json", "--listen=127.0.0.1:0", "--admin-listen=127.0.0.1:0", "--tls-cert", cert, "--tls-key", key)
	stdout, err := cmd.StdoutPipe()
	apptest.Must(t, err)
	apptest.Must(t, cmd.Start())
	t.Cleanup(func() {
		apptest.Must(t, cmd.Process.Signal(syscall.SIGTERM))
		apptest.Must(t, cmd.Wait())
	})
	var at struct{ URL, Console, SetUp string }
	apptest.Must(t, json.NewDecoder(stdout).Decode(&at))
	if !strings.HasPrefix(at.URL, "https://localhost:") || !strings.HasPrefix(at.SetUp, "https://localhost:") {
		t.Fatalf("want links with the certificate's name: %+v", at)
	}

	link, err := url.Parse(at.SetUp)
	apptest.Must(t, err)
	const password = "a long enough password"
	made, err := client.PostForm(at.SetUp, url.Values{"key": {link.Query().Get("key")}, "name": {"ann"}, "password": {password}})
	apptest.Must(t, err)
	defer made.Body.Close()
	if cookies := made.Cookies(); len(cookies) == 0 || !cookies[0].Secure || made.ProtoMajor != 2 {
		t.Errorf("want a secure cookie over HTTP/2: %s %s %v", made.Proto, made.Status, cookies)
	}

	client = trusting(testrig.WriteCertificate(t, cert, key, "localhost"))
	for _, address := range []string{at.URL + "/v1/campaigns", at.Console + "/"} {
		apptest.Eventually(t, address+" has the new certificate", func() bool {
			response, err := client.Get(address)
			return err == nil && response.Body.Close() == nil && response.StatusCode < http.StatusBadRequest
		})
	}
}
