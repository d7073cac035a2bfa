package rest

import (
	"errors"
	"io"
	"net/http"
	"reflect"
	"time"
)

// maxSilence replaces the server's time-outs for a transfer, which may take as
// long as it keeps moving.
const maxSilence = time.Minute

func streamField(in reflect.Type) (field, bool) {
	if fields := fieldsOf(in, "body"); len(fields) > 0 {
		return fields[0], true
	}
	return field{}, false
}

func openStream(w http.ResponseWriter, r *http.Request, into reflect.Value, limitBytes int64) error {
	if r.ContentLength > limitBytes {
		return tooLarge(limitBytes)
	}
	into.Set(reflect.ValueOf(Stream(w, r, limitBytes)))
	return nil
}

// Stream returns a request's body, to be read past the server's time-outs. Over
// the limit, reading fails with an [http.MaxBytesError].
func Stream(w http.ResponseWriter, r *http.Request, limitBytes int64) io.ReadCloser {
	return patientBody{http.MaxBytesReader(w, r.Body, limitBytes), http.NewResponseController(w)}
}

type patientBody struct {
	io.ReadCloser
	connection *http.ResponseController
}

func (b patientBody) Read(p []byte) (int, error) {
	if err := errors.Join(extend(b.connection.SetReadDeadline), extend(b.connection.SetWriteDeadline)); err != nil {
		return 0, err
	}
	return b.ReadCloser.Read(p)
}

// extend goes by the real clock, as sockets do.
func extend(setDeadline func(time.Time) error) error {
	if err := setDeadline(time.Now().Add(maxSilence)); !errors.Is(err, http.ErrNotSupported) {
		return err
	}
	return nil
}
