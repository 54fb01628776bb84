package install

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"
)

// announce waits for the server, checks that it needs the token, and prints its link.
// Jupyter doesn't print a token that it was given.
func (l Lab) announce(ctx context.Context, token string) error {
	page := "http://" + loopback(l.Port) + "/lab/tree/" + tour
	status, err := statusOf(ctx, page)
	for err != nil {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(100 * time.Millisecond):
		}
		status, err = statusOf(ctx, page)
	}
	if status == http.StatusOK {
		return errors.New("JupyterLab answered without its token, so it was stopped; " +
			`look for the cause in the folders that "jupyter --paths" lists under config`)
	}
	fmt.Fprintf(l.Log, "\nJupyterLab is running; Ctrl-C stops it. If no browser opens, go to\n\n    %s?token=%s\n\n",
		page, url.QueryEscape(token))
	return nil
}

// statusOf uses no proxy, and doesn't follow a redirect, which is how a page asks for the token.
func statusOf(ctx context.Context, address string) (int, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return 0, err
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}
