package certificate

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"

	"github.com/redrain/redrain/internal/limit"
)

// firstTryWait is how long a handshake waits for the first try, which at most starts only reads a file.
const firstTryWait = 5 * time.Second

// retryDelays follow failed tries, and the last one repeats. A try can fail two
// validations, and Let's Encrypt allows a name five such failures an hour.
var retryDelays = []time.Duration{time.Minute, 15 * time.Minute, 30 * time.Minute, time.Hour}

// AutomaticOptions say which name to certify, and whom to ask.
type AutomaticOptions struct {
	Host string
	// Dir gets a folder for each authority, so that a trial's certificate is not served in earnest.
	Dir string
	// Directory is the address of the authority's ACME directory.
	Directory *url.URL
	// Roots, unless nil, replace the system's in reaching the authority.
	Roots *x509.CertPool
	Email string
	// AnswersHTTP says that [Automatic.Challenges] is served, so that HTTP-01 can be tried after TLS-ALPN-01.
	AnswersHTTP bool
	Logger      *slog.Logger
}

// Automatic is a certificate that an ACME authority issues and renews. Only [Automatic.Run]
// asks for it, so no visitor can spend the authority's rate limits.
type Automatic struct {
	options     AutomaticOptions
	dir         string
	retryDelays []time.Duration
	// manager is that of the latest try, since one that has failed stays so for a while.
	manager  atomic.Pointer[autocert.Manager]
	obtained atomic.Bool
	tried    chan struct{} // closed after the first try
}

// NewAutomatic makes the folder for the keys. It asks nobody yet.
func NewAutomatic(o AutomaticOptions) (*Automatic, error) {
	a := &Automatic{options: o, dir: filepath.Join(o.Dir, o.Directory.Hostname()), retryDelays: retryDelays, tried: make(chan struct{})}
	if err := os.MkdirAll(a.dir, 0o700); err != nil {
		return nil, err
	}
	return a, os.Chmod(a.dir, 0o700)
}

// Run returns once there is a certificate, stored or new, or when ctx ends.
// From then on the certificate is renewed in the background, until ctx ends.
func (a *Automatic) Run(ctx context.Context) {
	endFirstTry := sync.OnceFunc(func() { close(a.tried) })
	defer endFirstTry()
	for delays := a.retryDelays; ; {
		err := a.try(ctx)
		if err == nil || ctx.Err() != nil {
			return
		}
		endFirstTry()
		delay := a.retryDelays[0]
		if !isOutage(err) { // an outage counts against no limit
			asked, _ := acme.RateLimit(err)
			delay, delays = max(delays[0], asked), delays[min(1, len(delays)-1):]
		}
		a.options.Logger.Error("there is no TLS certificate yet, so nobody can connect; restart to try again sooner",
			"host", a.options.Host, "retry_in", delay, "error", err)
		if limit.Sleep(ctx, delay) != nil {
			return
		}
	}
}

func (a *Automatic) try(ctx context.Context) error {
	manager := &autocert.Manager{
		Prompt: autocert.AcceptTOS, Email: a.options.Email, Client: newClient(ctx, a.options),
		Cache: store{autocert.DirCache(a.dir), a.options.Host, a.options.Logger},
	}
	if a.options.AnswersHTTP {
		manager.HTTPHandler(nil) // this is how a manager is told
	}
	a.manager.Store(manager)
	done := make(chan error, 1)
	go func() { // it takes no context, and may be asleep between two requests
		_, err := manager.GetCertificate(a.hello())
		done <- err
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-done:
		if a.obtained.Store(err == nil); err == nil {
			a.options.Logger.Info("serving HTTPS", "host", a.options.Host, "expires", a.Expires())
		}
		return err
	}
}

// hello stands in for every client's, so that there is one certificate, with an ECDSA key.
func (a *Automatic) hello() *tls.ClientHelloInfo {
	return &tls.ClientHelloInfo{ServerName: a.options.Host, CipherSuites: []uint16{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256}}
}

func (a *Automatic) current() (*tls.Certificate, error) {
	if !a.obtained.Load() {
		return nil, errors.New("there is no certificate yet")
	}
	return a.manager.Load().GetCertificate(a.hello())
}

// Config answers the authority's TLS-ALPN-01 challenges. All others get the certificate,
// whatever name they ask for, since health checks often send none.
func (a *Automatic) Config() *tls.Config {
	config := serverConfig(func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		if manager := a.manager.Load(); manager != nil && slices.Equal(hello.SupportedProtos, []string{acme.ALPNProto}) {
			return manager.GetCertificate(hello)
		}
		if !a.obtained.Load() {
			select {
			case <-a.tried:
			case <-time.After(firstTryWait):
			}
		}
		return a.current()
	})
	config.NextProtos = append(config.NextProtos, acme.ALPNProto)
	return config
}

// Challenges answers the authority's HTTP-01 challenges, and leaves all else to next.
func (a *Automatic) Challenges(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if manager := a.manager.Load(); manager != nil {
			manager.HTTPHandler(next).ServeHTTP(w, r)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

// Host returns the certificate's one name.
func (a *Automatic) Host(string) string { return a.options.Host }

// Expires returns the zero time while there is no certificate.
func (a *Automatic) Expires() time.Time {
	if current, err := a.current(); err == nil {
		return current.Leaf.NotAfter
	}
	return time.Time{}
}

// store logs what becomes of a new certificate, of which autocert says nothing.
type store struct {
	autocert.DirCache
	host   string
	logger *slog.Logger
}

func (s store) Put(ctx context.Context, name string, data []byte) error {
	err := s.DirCache.Put(ctx, name, data)
	if name == s.host && err != nil {
		s.logger.Error("cannot keep the new TLS certificate; mend the folder, since an authority issues only a few a week", "error", err)
	} else if name == s.host {
		s.logger.Info("got a new TLS certificate", "host", s.host, "folder", string(s.DirCache))
	}
	return err
}
