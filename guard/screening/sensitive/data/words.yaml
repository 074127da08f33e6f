# Member names that say nothing alone, and so continue the name of the enclosing member.
generic_members: [value, text, number, num, "no", old, new, current, plain, номер, значение, 号码, 值]
# Members that hold the name of the "value" beside them.
naming_members: [name, Name, key, Key, label, field]
# Every member of these is a password.
password_collections: [passwords, пароли]

# Words that show a phrase to be a sentence.
function_words:
  en: >-
    a an the is are was were be been being am has had do does did not no nor and or but if of to in on at by for
    from with without as than it its these those my your his her our their we i he she should would could may
    cannot which who how why so too there
  ru: >-
    и или но а не ни в во на с со к ко по за из от до для у о об при без что как это этот тот же бы ли я ты он она
    мы вы они его её ее их мой ваш наш свой был была будет должен должна нужно надо уже ещё еще только если

# Words that ordinarily follow "the password is" or "пароль:". Regular forms are in terms.yaml, under ordinary_form.
ordinary:
  en: >-
    about above absent all also always another any anything attached available bad below best better blank both
    broken can case-sensitive change character characters check choose chosen click common complex confidential
    contain contains correct correctly critical default different difficult done due easy eight either else empty enough enter
    essential even every everything fake field fine forgot forgotten free given gone good great hard have here
    hidden important incorrect inside insecure invalid just keep kept key known later least left length less like
    long longer lost made make match maximum minimum more most much must necessary need needs never new nothing
    now off often ok okay old once one one-time only other out over personal plain plaintext please private public
    random ready reset right safe same secret secure see sent set short shorter shown simple six some something
    somewhere stale still stolen strong stronger sure taken temporary ten that them then this twelve two under unique
    unknown unsafe unset up use valid very visible weak weaker what whatever when where will within written wrong you
    varchar integer boolean bytes object secretstr ask reused minutes days password passwords username
    already actually almost awful basically expiring failing getting horrible kind literally missing pretty probably
    access again breach changes checks expiry fields hashes history hygiene input login manager managers
    policies policy prompt prompts recovery resets rules security storage strength support today
    quite rather really sort such super terrible way working
  ru: >-
    нет да есть там тут здесь ниже выше пуст пустой скрыт забыт истёк истек минимум максимум символов символа буквы
    цифры слишком очень всегда никогда снова опять сейчас завтра вчера сегодня потом позже секрет тайна где какой
    простой сложный слабый надёжный надежный старый новый неверный неправильный временный другой устарел
    см поле защита ключ набор способ основа строка слово дата прежний пароль логин менее более раз
