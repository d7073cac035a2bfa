package api

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/redrain/redrain/lottery"
)

const (
	maxCallbackBytes = 64 << 10
	// WeChat waits five seconds for an answer.
	callbackTimeout = 4 * time.Second
)

type collectionJSON struct {
	Status string           `json:"status"`
	WeChat confirmationJSON `json:"wechat,omitzero"`
}

// confirmationJSON is the argument of wx.requestMerchantTransfer.
type confirmationJSON struct {
	MerchantID string `json:"mchId"`
	AppID      string `json:"appId"`
	Package    string `json:"package"`
}

func (s *server) collect(w http.ResponseWriter, c call) error {
	id, err := pathID(c.Request)
	if err != nil {
		return err
	}
	backend, err := s.Backend()
	if err != nil {
		return err
	}
	if backend.WeChat == nil {
		return refuseCollection(c, id)
	}
	got, err := backend.WeChat.Collect(c.ctx, c.player.ID, id)
	if err != nil {
		return err
	}
	return writeJSON(w, collectionJSON{string(got.Status), confirmationJSON{got.MerchantID, got.AppID, got.Package}})
}

func refuseCollection(c call, id string) error {
	if _, err := c.ledger.Award(c.ctx, c.player.ID, id); err != nil {
		return err
	}
	return &problem{Status: http.StatusConflict, Code: "not_collectable", Detail: "this server is not set up to pay through WeChat"}
}

// weChatCallback has no request limit: WeChat calls from few addresses, and its signature is the guard.
func (s *server) weChatCallback(w http.ResponseWriter, r *http.Request) error {
	backend, err := s.Backend()
	if err != nil {
		return err
	}
	if backend.WeChat == nil {
		return notFound("this server is not set up to pay through WeChat")
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxCallbackBytes))
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return &problem{Status: http.StatusRequestEntityTooLarge, Code: "too_large", Detail: "the body is over 64 KiB"}
	}
	if err != nil {
		return invalid("body", "was cut short")
	}
	ctx, cancel := context.WithTimeout(r.Context(), callbackTimeout)
	defer cancel()
	if err := s.gates.callbacks.Enter(ctx); err != nil {
		return err
	}
	defer s.gates.callbacks.Leave()
	err = backend.WeChat.Callback(ctx, r.Header, body)
	if refusal, ok := errors.AsType[*lottery.Refusal](err); ok && refusal.Code == "invalid_request" {
		if s.refusedCallbacks.Due(s.Now()) {
			s.Logger.Warn("a WeChat callback was refused", "error", err)
		}
		return &problem{Status: http.StatusBadRequest, Code: "invalid_request", Field: "body", Detail: refusal.Detail}
	}
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}
