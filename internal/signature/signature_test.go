package signature

import (
	"os"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
)

func TestKinds(t *testing.T) {
	wide := strings.Repeat(" 0.25", HeadSize/4)
	for want, files := range map[Kind][]string{
		NumPy:        {"\x93NUMPY\x01\x00"},
		MatrixMarket: {"%%MatrixMarket matrix coordinate real general\n"},
		Word2Vec: {
			"2 2\na 1 2\nb 3 4\n", "\ufeff2 2\r\n10 0 1 \r\n11 1 0 \r\n", "1 1\na 0.5\n", "9 16384\na" + wide,
			"1 2\na \x00\x00\x80\x3f\x00\x00\x00\x40\n",
		},
		Keyed:   {"war 1 0.1 0\ncity 0 1 0.3\nc 0.3 0 1\n", "10 0.5 -0.1\n11 0.2 0.3\n", "a,0.5,0.1\n\"b,c\",0.2,0.3\n", "a" + wide},
		Numbers: {"1\t0.1\t0\n0.3\t1\t0.3\n", "0.5 -0.1\n"},
		Columns: {"id,v1,v2\n1,0.5,0.1\n2,,\n\"a b\",0.2,0.3\n", ",0,1\ncat,0.5,0.1\n", "word\tdim_0\tdim_1\nnew york\t0.5\t0.1\n"},
		Unknown: {
			"", "Call me Ishmael.\n", "It rose 1.5 2.5\nThen it fell.\n", "12 3\n고양이가 잔다 그리고 또 잔다\n개도 잔다\n",
			"12 3\n4 5 6 7\n8 9\n", "5 1\n5 2\n6 1\n", "1 2 3\n4 5 6\n", "0 1 2\n4 5 6\n", "u1 10 11\nu2 12 13\n",
			"1\t10\t4.5\n2\t11\t3.5\n", "1,10.0,4.5\n2,11.0,3.5\n", "1 4.5 964982703.5\n2 3.5 964982704.5\n",
			"ann 37.5 127.1\nann 37.6 127.2\n", "id,item1,item2\n1,10,11\n", "text,lat,lon\nhello,37.5,127.1\n",
			"good film,0.5,0.1\nbad film,0.1,0.5\n", "good 0.5\nbad -0.5\n", "id,text,v1,v2\n1,good film,0.5,0.1\n",
		},
	} {
		for _, file := range files {
			if got := Of([]byte(file[:min(len(file), HeadSize)])); got != want {
				t.Errorf("%.60q: got kind %d, want %d", file, got, want)
			}
		}
	}
}

func TestPeersFiles(t *testing.T) {
	dir := testenv.Shared(t, "data/vector-files")
	for _, entry := range testenv.Must(os.ReadDir(dir))(t) {
		file := testenv.Must(os.ReadFile(dir + "/" + entry.Name()))(t)
		if name := entry.Name(); name != "fb-ngrams.txt" && !IsVectors(file[:min(len(file), HeadSize)]) {
			t.Errorf("%s is not taken for vectors", name)
		}
	}
}

func FuzzOf(f *testing.F) {
	for _, seed := range []string{"2 2\na 1 2\n", "id,v1,v2\n1,0.5,\n", "1 1\na \x00\x00\x80\x3f"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, head []byte) {
		defer testenv.Frugal(t)()
		if IsVectors(append([]byte("Call me Ishmael.\n"), head...)) {
			t.Fatal("prose was taken for vectors")
		}
		Of(head)
	})
}
