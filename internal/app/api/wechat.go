package api

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/redrain/redrain/lottery"
)

const (
	maxCallbackBytes = 64 << 10
	// WeChat waits five seconds for an answer.
	callbackTimeout = 4 * time.Second
	noWeChat        = "this server is not set up to pay through WeChat"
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

func collect(w http.ResponseWriter, c call) error {
	if c.WeChat == nil {
		_, err := c.ownAward()
		return cmp.Or(err, error(&problem{Status: http.StatusConflict, Code: "not_collectable", Detail: noWeChat}))
	}
	id, err := pathID(c.Request)
	if err != nil {
		return err
	}
	got, err := c.WeChat.Collect(c.ctx, c.player.ID, id)
	if err != nil {
		return err
	}
	return writeJSON(w, collectionJSON{string(got.Status), confirmationJSON{got.MerchantID, got.AppID, got.Package}})
}

// weChatCallback has no rate limit: WeChat calls from few addresses, and signs its calls.
func (s *server) weChatCallback(w http.ResponseWriter, r *http.Request) error {
	backend, err := s.Backend()
	if err != nil {
		return err
	}
	if backend.WeChat == nil {
		return notFound(noWeChat)
	}
	body, err := readAtMost(w, r, maxCallbackBytes)
	if err != nil {
		return err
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
