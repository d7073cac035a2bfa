# Headings that count only where words.go finds no column. Add new ones here: a word in words.go
# could take the place of another column, and so change the ids in files that import already.
#
# Case, accents, spaces and punctuation need no variants. Words of different languages combine.
#
#   lat, lng       anywhere in a heading
#   width, length  a whole heading that may mean lat or lng, and counts if its values are precise enough
#   id             alone, or beside a place
#   number         an id only beside a place
#   counter        an id that a tool gives to each row, and may give anew in the next export
#   name           alone, beside a place or, as a guess, beside another word. "-" marks where one may be joined on
#   place          in the forms that it takes beside those words. Alone, it is a guess at the name
#   other          anywhere in a heading, has a name but is not the place

GIS tools and open-data portals:
  id: GlobalID, GML ID, record ID, unique ID, unique key, asset ID, feature ID, external ID, local ID, INSPIRE ID, PK
  counter: OBJECTID, OID, FID, OGC_FID, ogr_fid, ORIG_FID, ESRI_OID, ObjID, gid, cartodb_id, MI_PRINX, row ID
  name: nam, nm, -nm # cut to the ten letters of a shapefile's fields

English:
  width: lati, north
  length: longi, east
  name: DBA
  place: school, park, library, museum, hospital, clinic, pharmacy, hotel, cafe, business, company, building, landmark,
    attraction, playground, market, office, airport
  other: agency, operator, parent, group, route, line, ward, borough, layer, image, photo, holder, person, customer

Arabic:
  lat: خط العرض, خط عرض, دائرة العرض
  lng: خط الطول, خط طول
  width: العرض
  length: الطول
  id: المعرف, معرف, الرمز, رمز, الكود, كود
  number: رقم
  name: الاسم, اسم
  place: الموقع, المكان, الفرع, المتجر, المحل, المحطة, المدرسة, المنشأة, المركز, المستشفى, المسجد, الحديقة
  other: مدينة, منطقة, محافظة, شارع, الحي, مالك, مدير

Chinese:
  number: 序列号, 序列號
  place: 学校, 學校, 医院, 醫院, 公园, 公園, 机构, 機構, 单位, 單位, 企业, 企業, 设施, 設施, 场馆, 場館, 店家
  other: 姓名, 排名, 域名, 签名, 簽名, 报名, 報名

Czech and Slovak:
  lat: zeměpisná šířka, zemepisná šírka, zem. šířka, GPS šířka
  lng: zeměpisná délka, zemepisná dĺžka, zem. délka, GPS délka
  width: šířka
  length: délka, dĺžka
  id: identifikátor, kód
  number: číslo
  name: název, názov, jméno
  place: místo, místa, stanice, zastávka, zastávky, pobočka, pobočky, prodejna, prodejny, provozovna, provozovny, škola, školy, zařízení, objektu
  other: obce, obec, ulice, okres, kraj, název města

Danish, Norwegian and Swedish:
  lat: breddegrad, breddgrad
  lng: længdegrad, lengdegrad, längdgrad
  width: bredde, nord
  length: længde, lengde, øst, öst
  id: løbenummer, kode
  name: -navn, -namn, benämning
  place: sted, plats, butik, butikk, stasjon, skole, skola, hållplats, holdeplass, anläggning, enhet
  other: kommun, fylke, vej, gate, gatu, efter, etter, fornavn, förnamn, eier, ejer

Dutch:
  width: breedte
  length: lengte
  id: identificatie, objectnummer
  name: -naam, benaming
  place: locatie, winkel, vestiging, filiaal, halte, instelling, object
  other: gemeente, straat, plaats, wijk, buurt, achter, voor

Finnish and Estonian:
  lat: leveysaste, leveyspiiri, laiuskraad
  lng: pituusaste, pituuspiiri, pikkuskraad
  width: leveys
  length: pituus
  id: tunnus, tunniste, koodi, kood
  name: -nimi, nimetus
  place: kohde, kohteen, paikan, asema, aseman, pysäkin, myymälä, myymälän, toimipaikan, koulun
  other: kunta, kunnan, katu, kadun, etunimi, sukunimi

French:
  name: intitulé, appellation, raison sociale
  place: équipement, école, musée, commerce, structure

German:
  name: Objektbezeichnung
  place: Einrichtung, Schule, Objekt, Anlage, Betrieb

Greek:
  lat: γεωγραφικό πλάτος, γεωγρ. πλάτος, γεωγ. πλάτος
  lng: γεωγραφικό μήκος, γεωγρ. μήκος, γεωγ. μήκος
  width: πλάτος
  length: μήκος
  id: κωδικός, αναγνωριστικό
  name: όνομα, ονομασία, επωνυμία, τίτλος
  place: κατάστημα, καταστήματος, σταθμός, σταθμού, στάση, στάσης, σημείου, σχολείο, σχολείου, μονάδας
  other: δήμο, οδού, πόλη, περιφέρεια, νομού

Hebrew:
  lat: קו רוחב
  lng: קו אורך
  width: רוחב
  length: אורך
  id: מזהה, קוד
  number: מספר, מס, סמל
  name: שם
  place: מקום, המקום, אתר, האתר, תחנה, התחנה, סניף, הסניף, חנות, החנות, עסק, העסק, בית העסק, מוסד, המוסד
  other: עיר, ישוב, רחוב, רשות, שכונה, משפחה, פרטי

Hindi:
  lat: अक्षांश
  lng: देशांतर, देशान्तर, रेखांश
  id: आईडी, कोड
  number: संख्या
  name: नाम, का नाम
  place: स्थान, दुकान, स्टेशन, विद्यालय, शाखा, केंद्र, केन्द्र
  other: जिला, जिले, राज्य, शहर, पिता

Hungarian:
  lat: földrajzi szélesség, szélességi
  lng: földrajzi hosszúság, hosszúsági
  width: szélesség
  length: hosszúság
  id: azonosító
  name: név, neve, megnevezés, megnevezése
  place: hely, üzlet, bolt, megálló, állomás, intézmény
  other: település, megye, utca, város

Indonesian and Malay:
  lat: lintang
  lng: bujur
  number: nomor, nombor
  name: nama
  place: tempat, lokasi, toko, kedai, cabang, gerai, sekolah, stasiun, puskesmas, usaha, objek, wisata
  other: kota, kabupaten, kecamatan, kelurahan, desa, provinsi, jalan, pemilik, kepala

Italian:
  id: codice, identificativo
  number: cod
  name: denominazione, insegna, ragione sociale, titolo, intitolazione
  place: luogo, punto vendita, stazione, fermata, impianto, struttura, scuola, farmacia, museo, sede, esercizio
  other: comune, cognome, titolare, gestore

Japanese:
  lat: 緯度, 北緯
  lng: 経度, 東経
  id: 識別子, 管理番号, 識別番号, 整理番号, コード
  name: -名, -名称, 名前, なまえ, タイトル, 屋号
  place: 施設, 場所, 駅, 停留所, バス停, スポット, 観光地, 避難所, 避難場所, 事業所, 支店, 拠点, 会場, 設置場所
  other: 県, 町, 村, 氏名, 者名, 団体, 自治体, 管理, 連絡, 担当, 種別, 線名, ファイル, カナ

Korean:
  lat: 위도, Y좌표, 좌표Y
  lng: 경도, X좌표, 좌표X
  id: 아이디, 관리번호, 고유번호, 식별자, 식별번호, 코드
  number: 번호
  name: -명, -명칭, 이름, 상호, 제목
  place: 매장, 점포, 상호, 가게, 업소, 상가업소, 업체, 사업장, 가맹점, 지점, 시설, 장소, 설치장소, 정류장, 정류소, 역, 역사, 대여소, 공원, 학교,
    관광지, 주차장, 도서관
  other: 시도, 시군, 구명, 동명, 읍면, 도로, 지역, 기관, 대표, 담당, 성명, 설명, 업종, 업태, 분류, 구분, 유형, 노선, 파일

Persian:
  lat: عرض جغرافیایی, عرض جغرافيايي
  lng: طول جغرافیایی, طول جغرافيايي
  id: شناسه, کد
  name: نام, عنوان
  place: مکان, فروشگاه, شعبه, ایستگاه
  other: شهر, استان, خیابان, خانوادگی

Polish:
  lat: szerokość geo, szer. geo
  lng: długość geo, dł. geo, dług. geo
  width: szerokość
  length: długość
  id: identyfikator
  number: numer, kod # alone, that is often the postcode
  name: nazwa
  place: miejsca, obiekt, obiektu, punkt, punktu, sklep, sklepu, stacja, stacji, przystanek, przystanku, słupka, placówka, placówki, szkoła,
    szkoły, apteka, apteki
  other: ulic, miast, miejscowo, gmin, powiat, wojewód, dzielnic

Portuguese:
  number: cd
  name: designação, denominação, nome fantasia, razão social
  place: estabelecimento, estação, unidade, escola, equipamento, ponto, paragem
  other: bairro, cidade, logradouro, rua, estado, concelho, freguesia, responsável

Romanian:
  name: nume, denumire, denumirea
  place: locație, stație, unitate, unității, obiectiv
  other: județ, localitate, strad, prenume

Russian, Ukrainian and Bulgarian:
  lat: широта, географска ширина
  lng: долгота, довгота, географска дължина
  width: ширина
  length: дължина
  id: идентификатор, ідентифікатор, код, ИД
  number: номер
  name: наименование, название, имя, назва, найменування, име, полное наименование, повна назва
  place: объект, объекта, магазин, магазина, станция, станции, остановка, остановки, точки, места, организации, учреждения, филиала,
    об'єкт, об'єкта, об'єкту, заклад, закладу, магазину, зупинка, зупинки, станції, обект
  other: город, район, улиц, округ, регион, област, субъект, руководител, міст, вулиц, населен

Serbian, Croatian and Slovene:
  lat: geografska širina, zemljopisna širina, zemljepisna širina
  lng: geografska dužina, zemljopisna dužina, zemljepisna dolžina
  width: širina
  length: dužina, dolžina
  id: šifra, oznaka
  name: naziv, назив, ime
  place: lokacija, lokacije, objekta, ustanove
  other: grada, općin, opštin, občin, županij, prezime

Spanish:
  id: clave
  name: razón social, nombre comercial
  place: lugar, centro, estab, escuela, equipamiento, comercio, negocio
  other: colonia, entidad, localidad, comuna, apellido

Thai:
  lat: ละติจูด, ละติจูต, เส้นรุ้ง
  lng: ลองจิจูด, ลองติจูด, ลองจิจูต, เส้นแวง
  id: รหัส
  name: ชื่อ-
  place: สถานที่, ร้าน, ร้านค้า, สาขา, สถานี, โรงเรียน, หน่วยงาน, แหล่งท่องเที่ยว
  other: จังหวัด, อำเภอ, ตำบล, ถนน, ผู้ติดต่อ, ผู้ดูแล, เจ้าของ, สกุล

Turkish:
  lat: enlem
  lng: boylam
  id: kimlik
  number: kodu, numarası
  name: ad, adı, isim, ismi, ünvan, ünvanı
  place: yer, mekan, mağaza, şube, durak, istasyon, tesis, okul, eczane, işletme, kurum, otopark
  other: iladı, ilçe, şehir, mahalle, sokak, cadde, soyad

Vietnamese:
  lat: vĩ độ
  lng: kinh độ
  id: mã, mã số
  name: tên
  place: địa điểm, điểm, cửa hàng, chi nhánh, trạm, trường, cơ sở, đơn vị
  other: tỉnh, thành phố, quận, huyện, phường, đường, họ tên, họ và tên
