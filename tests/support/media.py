"""Articles with audio and video, and the hosts that serve the files."""

import html

from tests.support.pages import LINK, PROSE, article, js, p
from tests.support.stand_in import reply

MP3 = b"ID3\x04\x00" + bytes(range(256)) * 400
MP4 = b"\0\0\0\x18ftypmp42" + bytes(range(256)) * 900
AUDIO_URL = "https://res.wx.qq.com/voice/getvoice?mediaid=MzA0_1"
AUDIO = '<mp-common-mpaudio name="第一讲 [上]" voice_encode_fileid="MzA0_1"></mp-common-mpaudio>'
VIDEO = '<iframe class="video_iframe" data-mpvid="wxv_1"></iframe>'


def video_url(signature="new", format_id=10002):
    return f"https://mpvideo.qpic.cn/a.f{format_id}.mp4?dis_k={signature}&auth_info=I+z/9=&key=k"


def rendition(signature="new", format_id=10002, height=1080, size=None):
    url = js(html.escape(video_url(signature, format_id).replace("https:", "http:")))
    return f"""{{ filesize: '{size or len(MP4)}' * 1 || 0, format_id: '{format_id}' * 1 || 0,
    height: '{height}' * 1 || 0,
    url: ({url}).replace(/^http(s?):/, location.protocol), width: '{height * 16 // 9}' * 1 || 0 }}"""


def lecture(*renditions, body=AUDIO + VIDEO, deleted=0, **others):
    script = f"""var videoPageInfos = [{{ video_id: 'wxv_1' || '', is_mp_video_delete: '{deleted}' * 1 || 0,
    mp_video_trans_info: [{", ".join(renditions)}] }}];"""
    return article(p(PROSE) + body, **{"script": script, "link": LINK} | others)


def serve_media(wechat, video=None):
    """Serve the audio, and the video to those who have its new signature."""
    answers = {True: video or reply(MP4), False: reply(status=403)}
    wechat.serve(AUDIO_URL, MP3)
    wechat.serve(video_url(), lambda handler: answers["dis_k=new" in handler.path](handler))
