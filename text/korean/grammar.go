package korean

import (
	"slices"
	"strconv"
	"strings"
)

// This file is the little grammar that learning starts from: the closed classes
// of particles and endings. Stems all come from the corpus.
//
// In a list, ":n" after a form is a rough weight, 1 by default, and "_" is the
// empty form.

// form is an ending, the stems that it can follow, and how likely it is.
type form struct {
	text   string
	after  soundSet
	weight float64
}

func forms(after soundSet, scale float64, list string) (out []form) {
	for item := range strings.FieldsSeq(list) {
		text, number, weighted := strings.Cut(item, ":")
		weight := 1.0
		if weighted {
			weight, _ = strconv.ParseFloat(number, 64)
		}
		out = append(out, form{strings.TrimPrefix(text, "_"), after, scale * weight})
	}
	return out
}

// followedBy returns each head followed by each tail that fits it.
func followedBy(heads, tails []form) (out []form) {
	for _, head := range heads {
		for _, tail := range tails {
			if weight := head.weight * tail.weight; weight >= minEndingWeight && tail.after.has(lastSound(head.text)) {
				out = append(out, form{head.text + tail.text, head.after, weight})
			}
		}
	}
	return out
}

// minEndingWeight is the least weight of an ending that is kept.
const minEndingWeight = 2e-8

// coreParticles follow a noun and little else, and so show where one ends.
const coreParticles = "을 를 이 가 의 에 에서 에게 으로 로 과 와 입니다"

// innerParticles are the particles of one syllable that more can follow, or seem to.
var innerParticles = slices.Concat(
	forms(afterAnyHangul, 1, "만 도 의"), forms(afterVowel, 1, "와 가 로 나"), forms(afterConsonant, 1, "과 이 은 을"),
)

// particles returns what can follow a noun, with weights in thousandths.
func (v version) particles() []form {
	// Cases that other particles can follow.
	oblique := slices.Concat(
		forms(afterAnyHangul, 1e-3, "에:70 에서:30 에게:6 까지:5 부터:5 보다:2 처럼:1.5 만:3 한테:.3 께:.1 께서:.1 만큼:.3 마다:.5 대로:.3"),
		forms(afterAnyHangul, 1e-4, v.added("만으로 ")+"조차 마저 밖에:2 뿐:3 같이 끼리 하고:3 에게서 한테서:.2 에다:.3 에다가:.2 에서부터 에까지 에게로:.3"),
		forms(afterNotRieul, 1e-3, "으로:50 으로서:2 으로써:.5 으로부터:1"),
		forms(afterVowelOrRieul, 1e-3, "로:50 로서:2 로써:.5 로부터:1"),
		forms(afterVowel, 1e-3, "와:30 랑:.3"),
		forms(afterConsonant, 1e-3, "과:30 이랑:.3"),
	)
	stacked := slices.Concat(
		forms(afterAnyHangul, 1, "의:.02 도:.04 만:.005 만은:.0003 만이:.0005 만을:.0005 만의:.0005 만으로:.0003 까지:.0003 조차:.0001"),
		forms(afterVowel, 1, "는:.15 나:.001 라도:.0005 야:.0002 든:.0001"),
		forms(afterConsonant, 1, "은:.05 이나:.002 이라도:.001"),
	)
	focusing := forms(afterAnyHangul, 1e-3, "만:.9 까지:.15 부터:.06")
	core := slices.Concat(
		forms(afterVowel, 1, "가:.07 를:.11 는:.07"),
		forms(afterConsonant, 1, "이:.07 을:.11 은:.07"),
	)
	return slices.Concat(
		oblique, followedBy(oblique, stacked), core, followedBy(focusing, core),
		forms(afterAnyHangul, 1e-3, "의:90 도:12 엔:.5 에선:.3 에겐:.1 보단:.1 까진:.03 부턴:.02 한텐:.02 치고:.02 치고는:.02 커녕:.01"+v.added(" 서:.1 두:.03")),
		forms(afterVowel, 1e-3, "나:4 라도:.2 든:.05 든지:.05 야:.1 야말로:.02 란:.5 는커녕:.02 나마:.01"+v.added(" 로선:.02")),
		forms(afterConsonant, 1e-3, "이나:4 이라도:.2 이든:.05 이든지:.05 이야:.1 이야말로:.02 이란:.5 은커녕:.02 이나마:.01 으론:.03"+v.added(" 으로선:.02")),
	)
}

// verbEndings returns what can follow the stem of a verb or an adjective. A
// syllable that has swallowed an ending, as in 갔다, 간다 or 갑니다, stays in the stem.
func (v version) verbEndings() []form {
	const plain = afterAnyHangul &^ (1 << past)
	reported := "다:100 다고:10 다는:10 다면:3 다가:2 다며:1 다거나:.3 다든지:.1 다니:.3 다면서:.3 다던:.1 다네:.1 다만:.1 단:.1"
	always := slices.Concat(
		forms(afterAnyHangul, 1e-3, reported),
		forms(afterAnyHangul, 1e-3, "고:80 고는:.5 고도:.5 고서:.3 고요:.2 지:20 지만:15 지는:2 지도:1.5 지요:.3 죠:.5 던:12 거나:4 거든:.1 거든요:.1"),
		forms(afterAnyHangul, 1e-3, "는데:8 는데도:.3 는데요:.2 는지:1.5 는지는:.2 는지를:.2 는지도:.1 는가:.3 느냐:.1 냐:.2 나:1 나요:.2 네:.5 네요:1"),
		forms(afterAnyHangul, 1e-3, "기:20 기도:5 기를:1.5 기에:2 기는:1 기가:1 기로:2 기만:.3 기까지:.4 기보다:.2 기보다는:.2 기에는:.4 기엔:.1 긴:.5"),
		forms(afterAnyHangul, 1e-4, "더니:3 더라 더라도:5 더라고요 더군요 던데 던가 든 든지 듯:3 듯이:2 군요 구나 잖아 잖아요 구요 지마 지마라:.3"),
		forms(afterNotRieul, 1e-3, "으며:25 으나:12 으면:6 으므로:2 으니:1 으니까:.3 을:15 을까:.3 을지:.3 을지도:.1 을텐데:.05 음:2 음을:1 음에도:1"),
		forms(afterNotRieul, 1e-3, "습니다:3 습니까:.1 습니다만:.03 으면서:2 으면서도:.3 을수록:.3 을듯:.1 을때:.2"),
		forms(afterConsonant|1<<vowel, 1e-3, "어:20 어서:4 어도:1.5 어야:2 어요:1 어라:.1"),
	)
	direct := slices.Concat(
		forms(plain|1<<past, 1e-3, "는:90 게:20 게도:.2 게는:.2 도록:4 자:3 자는:.3 자고:.3 자마자:.2 고자:2 느라:.1"),
		forms(afterNotRieul, 1e-3, "은:50 은데:1 은지:.2 는다:8 는다는:1 는다고:1 는다면:.3 으려:.3 으려고:.3 으려는:.3 으러:.2 으세요:.2 으라고:.1"),
		forms(afterVowelOrRieul, 1e-3, "며:15 면:10 면서:10 면서도:.3 므로:1 려:1 려고:1.5 려는:1.5 려면:.3 러:.3 라:.3 라고:.5 라는:.5"),
		forms(afterVowel, 1e-3, "니:1 니까:.3 세요:.5 시는:.1 시고:.1 시길:.1 십시오:.05 려던:.1"),
		forms(afterConsonant&plain, 1e-3, "아:15 아서:3 아도:1 아야:1.5 아요:1 아라:.1"),
		forms(1<<merging, 1e-3, "서:15 도:4 야:8 요:2 야만:.2 서는:1 서도:.2 야지:.1"),
		forms(1<<bieup, 1e-3, "니다:60 니까:1 시다:1"),
		forms(afterRieul, 1e-3, "까:2 지:1 수록:1 지도:.3 까요:.3"),
		forms(1<<nieun, 1e-3, "데:3 가:.3 가요:.1"),
	)
	tense := slices.Concat(
		forms(afterConsonant|1<<vowel, 1, "었:.4"), forms(afterConsonant&plain, 1, "았:.3"), forms(1<<vowel, 1, v.added("았:.02")),
		forms(afterAnyHangul, 1, "겠:.02"), forms(afterVowel, 1, "셨:.003"), forms(afterNotRieul, 1, "으셨:.003"),
		forms(afterConsonant, 1, "었었:.003 았었:.003 었겠:.001 았겠:.001 어졌:.02 아졌:.02 어지:.01 아지:.01"),
	)
	return slices.Concat(always, direct, followedBy(tense, always))
}

// nounEndings returns particles, the plural, and the forms of the copula and of
// the light verbs that make a verb of a noun.
func (v version) nounEndings() []form {
	p, verbal := v.particles(), v.verbEndings()
	light := slices.Concat(
		forms(afterAnyHangul, 1, "하:.15 해:.03 했:.12 하였:.08 되:.05 됐:.005 되었:.06 돼:.002 하겠:.002 하셨:.0005"),
		forms(afterAnyHangul, 1e-3, "시키:4 시켰:3 시켜:1 받:2 받았:2 당하:1 당했:1 스럽:1 스러웠:.3 롭:.2 답:.1 해지:1 해졌:1 해주:1 해줬:.2 해보:.5 해봤:.2"),
	)
	copula := slices.Concat(forms(afterAnyHangul, 1, "이:.1 이었:.03"), forms(afterVowel, 1, "였:.04"))
	whole := slices.Concat(
		forms(afterAnyHangul, 1e-3, "한:25 할:8 함:.5 한다:10 한다고:1 한다는:1 한다면:.3 합니다:1 하여:15 해:6 하여야:.3 하여서:.1 함을:.3 함으로써:1 함에:.3"),
		forms(afterAnyHangul, 1e-3, "된:10 될:2 됨:.2 된다:5 된다고:.3 된다는:.3 된다면:.1 됩니다:.3 돼:.5 됨에:.3 됨을:.1 됨으로써:.1"),
		forms(afterAnyHangul, 1e-4, "한데:2 한지 한가 할까 할지:2 할수록 함이:2 함과 함은 함도 함으로 된지 될지 될까 해진:2 해진다 해준 해준다 해줄 해본 해볼"),
		forms(afterAnyHangul, 1e-4, "시킨:5 시킬:3 시킨다:2 시켜:4 받은:4 받을:2 받아:3 당한:2 당할 당해 스러운:4 스런 스러워 로운 다운:.3 히:10"),
		forms(afterAnyHangul, 1e-3, "인:15 일:1 임:.3 인데:1 인지:.4 인가:.2 인가요:.03 일까:.1 일지:.03 일지도:.03 임을:.6 임에도:.2 임에:.05 임이:.1 입니다:1 입니까:.02"),
		forms(afterAnyHangul, 1e-4, "이라:8 이라고:30 이라는:40 이라고도:6 이라면:2 이라서 이라며 이자:20 이에요 이예요:.3 이요 인듯 인데도:.3"),
		forms(afterVowel, 1e-4, "다:30 라:8 라고:30 라는:40 라고도:6 라면:2 라서 라며 며:5 지만:3 예요 에요 요 네요 죠:.3 라니:.3 라기보다:.1 여서 였음:.2"),
	)
	plural := forms(afterAnyHangul, 1, "들:.04")
	all := slices.Concat(
		p, whole, followedBy(light, verbal), followedBy(copula, verbal),
		forms(afterAnyHangul, 1, "_:.4 들:.002"), followedBy(plural, slices.Concat(p, whole, followedBy(copula, verbal))),
		followedBy(forms(afterAnyHangul, 1e-4, "뿐:3 만 까지 에서 부터:.3"), slices.Concat(followedBy(copula, verbal), forms(afterConsonant, 1, "만:.5"))),
	)
	for i := range all {
		all[i].after |= afterNotHangul // its spelling does not tell its sound
	}
	return all
}

// barredTails lists, for each class, what a stem cannot end in, since it belongs
// to the ending. Without this, 사람들 would be a stem by the evidence of 사람들이
// and 사람들을. The number is how many syllables must come before, and the
// longest tail that matches counts.
var barredTails = [classes]string{
	noun: finishedTails + ` 들:2 아들:9 캔들:9 핸들:9 번들:9 샌들:9 마다 로서 했 됐 하였 었 았 겠 하는:2 되는:2
		하고:2 되고:2 하게:2 하여 이다:2 이라:2 된:2 적인 하지:2 라고:2 인지:2 누에:9 만:3`,
	verb: finishedTails + ` 하:2 해:2 했:2 한:2 할:2 함:2 합:2 되:2 된:2 될:2 됨:2 됩:2 됐:2 돼:2 시키:2 시켰:2 시킨:2 시켜:2
		하였:2 었 았 겠 입:2 였:2 이:2 인:2 는 하네 하고 이라 까:2`,
}

// finishedTails end no stem of any class, though more can follow them, as in 시작했다는.
const finishedTails = `에 에서 에게 까지 부터 으로 만큼 처럼 로써 한테 에는 들과 들만 를
	하다 했다 한다 됐다 된다 었다 았다 였다 겠다 있다 없다 졌다 진다 켰다 킨다 는다 했고 했던 했기 하기:2 되기:2 되어:2 하며 하면:2
	합니 됩니 입니 습니 었지 았지 했지 였지:2 는데 한데:2 하면서 으면서`

// wholeWords are adverbs, conjunctions and determiners that only look like a
// stem and an ending.
const wholeWords = `그리고 그러나 그런데 그래서 그래도 그러면 그러므로 그러니까 그러자 그렇지만 그리하여 하지만 따라서 또는 혹은 또한 게다가
	바로 근데 실제로 새로운 서로 따로 새로 주로 별로 함부로 스스로 저절로 때로 때때로 그대로 이대로 제대로 도로 절로 실로 참으로 의외로
	거의 과연 결코 다만 오로지 오히려 도리어 드디어 심지어 비로소 마침내 도대체 어쩌면 왜냐하면 만일 만약 혹시 역시 다시
	많이 같이 없이 굳이 깊이 높이 길이 가까이 일일이 끝없이 끊임없이 틀림없이 깨끗이 특히 흔히 감히 전혀 아마도 아직도 너무나
	얼마나 언제나 누구나 어디 이미 이제 이어 먼저 벌써 자주 아주 매우 모두 너무 정말 진짜 그냥 함께 보다 및 등 각 여러 어느 어떤 모든 다른
	이런 그런 저런 이러한 그러한 이렇게 그렇게 저렇게 어떻게 대한 대해 대하여 위한 위해 위하여 통해 통한 의한 의해 관한 인해 인한 따라 따른`

// addedWholeWords are those that the first version lacks.
const addedWholeWords = "가장 더욱 마치 그만 점점 억지로 그나마 더군다나 뭔가 뭔지 누가 누군가 이건 그건 이걸 그걸 이게 그게 건지 만큼 어린"

// functionNouns are pronouns and bound nouns. They take particles, but name nothing.
const functionNouns = `나 너 저 그 이 내 니 제 우리 저희 너희 그녀 그들 이들 당신 이것 그것 저것 이거 그거 무엇 뭐 누구 여기 거기 저기 이곳 그곳
	것 것들 거 수 때문 데 바 뿐 듯 지 중 분들`

// boundForms are suffixes and forms of the copula. They stand alone after
// brackets and numbers, but no space before one is missing.
const boundForms = "였 이었 라 이라 인 진 진다 졌 져 서 고 며 요 선 상 적 성 형 자 님 씩 째 짜리 론 별 계 기 사 화 들"

// shortRuns are the stems of two syllables that are surely two words.
const shortRuns = "할수 볼수 될수 알수 줄수 낼수 쓸수 수있 수없 것같 거같 할때 볼때 할것 볼것 본것 한것 좀더"

// endInLaughLetter are the words whose last ㅋ or ㅎ is their own.
var endInLaughLetter = forms(afterAnyHangul, 1, "부엌 녘 키읔 히읗 좋")
