package sqldb

import (
	"encoding/pem"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"testing"
)

func TestAPrivateAuthorityNeverFallsBackToPlainText(t *testing.T) {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	authority := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	settings, err := parseMySQL("mysql://db/name?tls=preferred&tls-ca=" + url.QueryEscape(authority))
	if err != nil || settings.AllowFallbackToPlaintext || settings.TLS.InsecureSkipVerify {
		t.Errorf("got %+v, %v", settings, err)
	}
}
