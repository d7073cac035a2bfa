package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/certificate"
)

// tlsFlags turn every address of a server to HTTPS.
type tlsFlags struct {
	TLSCert string `name:"tls-cert" placeholder:"FILE" help:"Serve HTTPS with this PEM certificate chain. A renewed one is taken up without a restart."`
	TLSKey  string `name:"tls-key" placeholder:"FILE" help:"The certificate's private key, in PEM."`
}

func (f *tlsFlags) secure(settings *node.Settings) (err error) {
	switch {
	case f.TLSCert == "" && f.TLSKey == "":
		return nil
	case f.TLSCert == "" || f.TLSKey == "":
		return errors.New("--tls-cert and --tls-key are needed together")
	case strings.HasPrefix(settings.Cluster.Advertise, "http://"):
		return errors.New("with --tls-cert this node speaks only HTTPS; give --advertise an https:// address")
	}
	settings.Certificate, err = certificate.Load(certificate.Options{CertFile: f.TLSCert, KeyFile: f.TLSKey, Now: settings.Now, Logger: settings.Logger})
	if err != nil {
		return fmt.Errorf("--tls-cert, --tls-key: %w", err)
	}
	return nil
}
