package source

import (
	"strings"
	"testing"
)

func TestAnEncodingIsToldByItsCommonLetters(t *testing.T) {
	const japanese = "私は初めてだったのですが、思っていたよりも魚は新鮮でした。"
	for name, text := range map[string]string{
		"shift_jis": japanese, "euc-jp": japanese, "cp949": "나는 학교에 가서 친구를 만나고 이야기를 했다.",
		"gbk": "我是在这个城市的一所大学里认识他的。", "big5": "我是在這個城市的一所大學裡認識他的。",
		"windows-1251": "Он никогда не видел такого города.", "windows-1252": "Déjà l'été, à côté de la forêt où il a été élevé.",
	} {
		e, _ := findEncoding(name)
		head, err := e.NewEncoder().Bytes([]byte(text))
		if got, want := likelyEncoding(head), strings.TrimPrefix(name, "windows-1252"); got != want || err != nil {
			t.Errorf("took %s for %q, %v", name, got, err)
		}
		if isPlainlyUTF8(head) || !isPlainlyUTF8([]byte(text + "é")[:len(text)+1]) {
			t.Errorf("confused %s with UTF-8", name)
		}
	}
}
