"""common: Only the clipped term is used."""



def ppo_clip_loss(log_probs, old_log_probs, advantages, clip):
    ratio = (log_probs - old_log_probs.detach()).exp()
    return (-advantages * ratio.clamp(1 - clip, 1 + clip)).mean()
