package server

import (
	"context"
)

type documentRequest struct {
	ID string `json:"id"`
}

// documentSize lets an answer have 64 whole documents at most.
const documentSize = maxNumbers / 64

func (r *documentRequest) size(*served) int { return documentSize }

type document struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

func (m *served) document(ctx context.Context, r *documentRequest) (document, error) {
	text, err := m.Text(ctx, r.ID)
	return document{r.ID, text}, err
}
